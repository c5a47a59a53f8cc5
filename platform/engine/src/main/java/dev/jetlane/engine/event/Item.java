package dev.jetlane.engine.event;

/** What a record turned out to be. Every record becomes one, and exactly one shard takes it. */
public sealed interface Item<E> {
    SourceRecord source();

    int shard();

    /**
     * An event for a key.
     *
     * @param time in epoch milliseconds; the record's timestamp where events have no time of their own
     * @param nanos what the time has beyond its millisecond
     */
    record Event<E>(SourceRecord source, int shard, String key, E value, long time, int nanos) implements Item<E> {}

    /**
     * A record with no value, which deletes a row.
     *
     * @param doubtful whether earlier records of its partition had keys that did not name their rows
     */
    record Deletion<E>(SourceRecord source, int shard, String key, boolean doubtful) implements Item<E> {}

    /** A record that cannot be read, and so is a dead letter. */
    record Rejection<E>(SourceRecord source, int shard, String reason) implements Item<E> {}
}
