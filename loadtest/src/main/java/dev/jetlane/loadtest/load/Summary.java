package dev.jetlane.loadtest.load;

import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A row of {@code machine_status_summary}. */
public record Summary(
        String serialNum,
        long eventTime,
        long eventCount,
        double bitTemp,
        double averageBitTemp10s,
        double maxBitTemp10s,
        double averageBitRPM10s) {
    public static final String VIEW = "machine_status_summary";

    /** Sums taken in another order differ in their last digits. */
    private static final double TOLERANCE = 1e-6;

    /** The right row for all readings of one machine, straight from the definition. No two may have the same time. */
    public static Summary of(List<Reading> history) {
        return of(history, history.size());
    }

    /** Like {@link #of(List)}, for a history that leaves out readings which are too old to matter. */
    public static Summary of(List<Reading> history, long eventCount) {
        Reading newest = Collections.max(history, Comparator.comparingLong(Reading::eventTime));
        long firstSecond = newest.eventTime() / 1000 - 9;
        List<Reading> recent = history.stream()
                .filter(each -> each.eventTime() / 1000 >= firstSecond)
                .toList();
        DoubleSummaryStatistics temperatures =
                recent.stream().mapToDouble(Reading::bitTemp).summaryStatistics();
        return new Summary(
                newest.serialNum(),
                newest.eventTime(),
                eventCount,
                newest.bitTemp(),
                temperatures.getAverage(),
                temperatures.getMax(),
                recent.stream().mapToInt(Reading::bitRPM).average().orElseThrow());
    }

    public boolean matches(JsonNode row) {
        return row.path("serialNum").asString("").equals(serialNum)
                && row.path("eventTime").asLong(-1) == eventTime
                && row.path("eventCount").asLong(-1) == eventCount
                && isClose(row.path("bitTemp"), bitTemp)
                && isClose(row.path("averageBitTemp10s"), averageBitTemp10s)
                && isClose(row.path("maxBitTemp10s"), maxBitTemp10s)
                && isClose(row.path("averageBitRPM10s"), averageBitRPM10s);
    }

    private static boolean isClose(JsonNode actual, double expected) {
        return actual.isNumber() && Math.abs(actual.asDouble() - expected) < TOLERANCE;
    }
}
