package dev.jetlane.routing;

import dev.jetlane.api.spec.Names;
import dev.jetlane.refusal.Refused;
import java.util.Collections;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;

/** The weights of every routed service. */
public record RouteTable(SortedMap<String, Weights> services) {
    public static final int MAX_SERVICES = 1000;
    public static final RouteTable EMPTY = new RouteTable(new TreeMap<>());

    public RouteTable {
        if (services.size() > MAX_SERVICES) {
            throw Refused.invalid("%d services are listed; the limit is %d", services.size(), MAX_SERVICES);
        }
        try {
            services.keySet().forEach(Names::requireService);
        } catch (IllegalArgumentException e) {
            throw Refused.invalid("%s", e.getMessage());
        }
        services = Collections.unmodifiableSortedMap(new TreeMap<>(services));
    }

    public Optional<Weights> weights(String service) {
        return Optional.ofNullable(services.get(service));
    }

    public RouteTable with(String service, Weights weights) {
        var changed = new TreeMap<>(services);
        changed.put(service, weights);
        return new RouteTable(changed);
    }

    public RouteTable without(String service) {
        var changed = new TreeMap<>(services);
        changed.remove(service);
        return new RouteTable(changed);
    }

    /**
     * Replaces the routes of the services that the change names, and no others.
     *
     * @param available whether a service's version is running or declared plain
     * @throws Refused where the change gives weight to a version that is not available
     */
    public RouteTable load(RouteTable change, BiPredicate<String, String> available) {
        change.services.forEach((service, weights) -> {
            for (String version : weights.weighted()) {
                if (!available.test(service, version)) {
                    throw Refused.invalid(
                            "Service '%s': version '%s' has weight but is not running; deploy it first,"
                                    + " give it weight 0, or pass --plain if it is a plain pipeline",
                            service, version);
                }
            }
        });
        var changed = new TreeMap<>(services);
        changed.putAll(change.services);
        return new RouteTable(changed);
    }

    /** Lists a newly deployed version: a service's first gets weight 1, and later ones 0. */
    public RouteTable deployed(String service, String version) {
        Weights weights = services.get(service);
        return with(service, weights == null ? Weights.only(version) : weights.with(version, weights.weight(version)));
    }
}
