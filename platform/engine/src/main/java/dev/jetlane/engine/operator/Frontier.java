package dev.jetlane.engine.operator;

/**
 * How far time has come for a shard.
 *
 * @param watermark the event time up to which windows may close
 * @param readThrough a moment by the clock: all that the inputs held then has been applied
 * @param oldestLetter the record timestamp of the oldest dead letter that may still be replayed
 * @param timersUpTo later timers must wait, since the version that publishes has yet to fire its own
 */
public record Frontier(long watermark, long readThrough, long oldestLetter, long timersUpTo) {
    public static final Frontier START = new Frontier(Long.MIN_VALUE, Long.MIN_VALUE, Long.MIN_VALUE, Long.MAX_VALUE);

    public Frontier(long watermark, long readThrough, long oldestLetter) {
        this(watermark, readThrough, oldestLetter, Long.MAX_VALUE);
    }
}
