package dev.jetlane.routing.rollout;

import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/**
 * Compares the two versions' latency over the latest rounds. Each round casts one vote, so no single stall, however
 * long, outweighs the rest.
 */
final class Latency {
    /** Longer than a cold start or a failover lasts. */
    static final long SUSTAINED_MILLIS = 8000;

    /** The window holds the rounds of this many different seconds, however far apart light traffic puts them. */
    private static final int WINDOW_SECONDS = 10;

    private static final int REQUESTS_FOR_P90 = 20;

    private final List<LatencyRound> window;
    private final StableBaseline floor;

    /** @param floor the stable version counts as at least this slow */
    Latency(List<LatencyRound> rounds, StableBaseline floor) {
        int from = rounds.size();
        while (from > 0 && seconds(rounds.subList(from, rounds.size())) < WINDOW_SECONDS) {
            from--;
        }
        this.window = rounds.subList(from, rounds.size());
        this.floor = floor;
    }

    static long span(List<LatencyRound> rounds) {
        return rounds.isEmpty()
                ? 0
                : rounds.get(rounds.size() - 1).endedAt() - rounds.get(0).endedAt();
    }

    /** The middle value over the rounds, or 0 with none. */
    static double typical(List<LatencyRound> rounds, ToDoubleFunction<LatencyRound> value) {
        return rounds.stream()
                .mapToDouble(value)
                .sorted()
                .skip(rounds.size() / 2)
                .findFirst()
                .orElse(0);
    }

    boolean looksSlower() {
        return !window.isEmpty() && slowShare() >= 0.5;
    }

    boolean isSlower() {
        return seconds(window.stream().filter(this::isSlow).toList()) >= SUSTAINED_MILLIS / 1000
                && slowShare() >= 0.8
                && isSlow(window.get(window.size() - 1));
    }

    /** Whether the candidate alone has lately left requests unanswered. */
    boolean hasStalled() {
        return window.stream().anyMatch(Latency::isStalled);
    }

    static boolean isStalled(LatencyRound round) {
        return round.candidate().unanswered() > 0 && round.stable().unanswered() == 0;
    }

    String describe() {
        return String.format(
                Locale.ROOT,
                "median latency %.1f ms against %.1f ms, p90 %.1f ms against %.1f ms",
                typical(window, round -> round.candidate().medianMillis()),
                typical(window, round -> round.stable().medianMillis()),
                typical(window, round -> round.candidate().p90Millis()),
                typical(window, round -> round.stable().p90Millis()));
    }

    private static long seconds(List<LatencyRound> rounds) {
        return rounds.stream()
                .mapToLong(round -> round.endedAt() / 1000)
                .distinct()
                .count();
    }

    private double slowShare() {
        return (double) window.stream().filter(this::isSlow).count() / window.size();
    }

    /** The added milliseconds cover a version with little traffic, whose idle job takes a moment to wake. */
    private boolean isSlow(LatencyRound round) {
        double median = Math.max(round.stable().medianMillis(), floor.medianMillis());
        double p90 = Math.max(round.stable().p90Millis(), floor.p90Millis());
        return round.candidate().medianMillis() > 2 * median + 3
                || (round.candidate().requests() >= REQUESTS_FOR_P90
                        && round.candidate().p90Millis() > 4 * p90 + 20);
    }
}
