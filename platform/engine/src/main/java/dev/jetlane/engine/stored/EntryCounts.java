package dev.jetlane.engine.stored;

/**
 * What a shard's entries add up to.
 *
 * @param rowBytes the size of the rows as JSON
 * @param failures entries whose state gives no row or result
 */
public record EntryCounts(long entries, long rows, long rowBytes, long failures, long timers) {
    public static final EntryCounts NONE = new EntryCounts(0, 0, 0, 0, 0);
}
