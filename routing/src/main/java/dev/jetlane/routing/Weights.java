package dev.jetlane.routing;

import dev.jetlane.api.spec.Names;
import dev.jetlane.refusal.Refused;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The relative weights of one service's versions. At least one is above zero. */
public record Weights(SortedMap<String, Double> shares) {
    public static final int MAX_VERSIONS = 100;
    public static final double MAX_WEIGHT = 1e15;

    public Weights {
        if (shares.size() > MAX_VERSIONS) {
            throw Refused.invalid("%d versions are listed; the limit is %d", shares.size(), MAX_VERSIONS);
        }
        var checked = new TreeMap<String, Double>();
        // Adding zero turns -0.0 into 0.0, so that equal routes are equal.
        shares.forEach((version, weight) -> checked.put(version, check(version, weight) + 0.0));
        if (checked.values().stream().noneMatch(weight -> weight > 0)) {
            throw Refused.invalid("All weights are zero; give at least one version a weight above zero");
        }
        shares = Collections.unmodifiableSortedMap(checked);
    }

    public static Weights of(Map<String, ? extends Number> weights) {
        var shares = new TreeMap<String, Double>();
        weights.forEach((version, weight) -> shares.put(version, weight.doubleValue()));
        return new Weights(shares);
    }

    public static Weights only(String version) {
        return of(Map.of(version, 1));
    }

    /** Reads what {@link #toJson} writes; the service is named in a refusal. */
    public static Weights parse(String service, String json) {
        return RoutesFile.parseWeights(service, json);
    }

    /** Zero for a version that is not listed. */
    public double weight(String version) {
        return shares.getOrDefault(version, 0.0);
    }

    public Weights with(String version, double weight) {
        var changed = new TreeMap<>(shares);
        changed.put(version, weight);
        return new Weights(changed);
    }

    public Weights without(String version) {
        var changed = new TreeMap<>(shares);
        changed.remove(version);
        return new Weights(changed);
    }

    /** The versions whose weight is above zero. */
    public List<String> weighted() {
        return shares.keySet().stream().filter(version -> weight(version) > 0).toList();
    }

    /** The version for a uniformly random number from 0 up to 1. */
    public String pick(double random) {
        double total = 0;
        for (double weight : shares.values()) {
            total += weight;
        }
        double left = random * total;
        String picked = "";
        for (Map.Entry<String, Double> share : shares.entrySet()) {
            if (share.getValue() > 0 && left >= 0) {
                picked = share.getKey();
                left -= share.getValue();
            }
        }
        return picked;
    }

    /**
     * The version for a sticky key, the same in every process. This is weighted rendezvous hashing: when one version's
     * share grows, keys move to that version and nowhere else.
     */
    public String pickSticky(String key) {
        long keyHash = hash(0, key);
        String picked = "";
        double best = -1;
        for (Map.Entry<String, Double> share : shares.entrySet()) {
            double uniform = ((hash(keyHash, share.getKey()) >>> 12) + 0.5) * 0x1p-52;
            double score = share.getValue() / -StrictMath.log(uniform);
            if (share.getValue() > 0 && score > best) {
                picked = share.getKey();
                best = score;
            }
        }
        return picked;
    }

    /** One line, such as {@code {"v1": 9, "v2": 0.5}}. Version names hold nothing that JSON must escape. */
    public String toJson() {
        return shares.entrySet().stream()
                .map(share -> "\"%s\": %s".formatted(share.getKey(), plain(share.getValue())))
                .collect(Collectors.joining(", ", "{", "}"));
    }

    private static double check(String version, double weight) {
        try {
            Names.requireVersion("routes", version);
        } catch (IllegalArgumentException e) {
            throw Refused.invalid("%s", e.getMessage());
        }
        if (weight < 0 && Double.isFinite(weight)) {
            throw Refused.invalid("Version '%s' has the negative weight %s; use 0 or more", version, plain(weight));
        }
        if (!(Math.abs(weight) <= MAX_WEIGHT)) {
            throw Refused.invalid(
                    "Version '%s' has weight %s; use a number from 0 to %s", version, weight, plain(MAX_WEIGHT));
        }
        return weight;
    }

    private static String plain(double weight) {
        return BigDecimal.valueOf(weight).stripTrailingZeros().toPlainString();
    }

    /** Gateways of different releases must agree on this, so it may never change. */
    private static long hash(long seed, String text) {
        long hash = seed;
        for (int i = 0; i < text.length(); i++) {
            hash = (hash + text.charAt(i) + 1) * 0x9E3779B97F4A7C15L;
            hash ^= hash >>> 29;
        }
        hash *= 0xBF58476D1CE4E5B9L;
        return hash ^ (hash >>> 32);
    }
}
