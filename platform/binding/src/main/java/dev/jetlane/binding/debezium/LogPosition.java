package dev.jetlane.binding.debezium;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * Where a change stands in the database's own log.
 *
 * @param offset a log sequence number or the like; {@link #UNKNOWN} where the event has none, as may {@code millis}
 */
public record LogPosition(long offset, long millis) {
    public static final long UNKNOWN = Long.MIN_VALUE;

    /** A database that was restored counts from an earlier offset again. No clock is set back by this much. */
    private static final long RESTORED_MILLIS = 60_000;

    private static final Pattern BINLOG = Pattern.compile("\\.([0-9]{1,9})$");

    /** From an event's {@code source}: PostgreSQL's, Oracle's or MySQL's. */
    static LogPosition of(JsonNode source) {
        long offset = number(source.has("scn") ? source.path("scn") : source.path("lsn"));
        Matcher file = BINLOG.matcher(source.path("file").stringValue(""));
        if (file.find() && number(source.path("pos")) != UNKNOWN) {
            offset = (Long.parseLong(file.group(1)) << Integer.SIZE) + number(source.path("pos"));
        }
        return new LogPosition(offset, number(source.path("ts_ms")));
    }

    private static long number(JsonNode value) {
        return value.isValueNode() && !value.isNull() ? value.asLong(UNKNOWN) : UNKNOWN;
    }

    /** Below zero where this came first, and zero where that cannot be told. */
    public int order(LogPosition other) {
        boolean timed = millis != UNKNOWN && other.millis != UNKNOWN;
        boolean byOffset = offset != UNKNOWN
                && other.offset != UNKNOWN
                && offset != other.offset
                && !(timed && Math.abs(millis - other.millis) > RESTORED_MILLIS);
        return byOffset ? Long.compare(offset, other.offset) : timed ? Long.compare(millis, other.millis) : 0;
    }
}
