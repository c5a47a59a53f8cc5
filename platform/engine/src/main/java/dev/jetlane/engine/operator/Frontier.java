package dev.jetlane.engine.operator;

/**
 * How far time has come for a shard.
 *
 * @param watermark the event time up to which windows may close
 * @param readThrough a moment by the clock: all that the inputs held then has been applied
 * @param oldestLetter the record timestamp of the oldest dead letter that may still be replayed
 */
public record Frontier(long watermark, long readThrough, long oldestLetter) {
    public static final Frontier START = new Frontier(Long.MIN_VALUE, Long.MIN_VALUE, Long.MIN_VALUE);
}
