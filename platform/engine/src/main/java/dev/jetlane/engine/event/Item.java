package dev.jetlane.engine.event;

import java.util.List;

/** What a record, or one part of it, turned out to be. Exactly one shard takes it. */
public sealed interface Item<E> {
    SourceRecord source();

    int shard();

    /**
     * An event for a key.
     *
     * @param branch which of the plan's readers made it
     * @param time in epoch milliseconds; the record's timestamp where events have no time of their own
     * @param nanos what the time has beyond its millisecond
     */
    record Event<E>(SourceRecord source, int shard, int branch, String key, E value, long time, int nanos)
            implements Item<E> {}

    /**
     * A record with no value, which deletes a row.
     *
     * @param doubtful whether earlier records of its partition had keys that did not name their rows
     */
    record Deletion<E>(SourceRecord source, int shard, int branch, String key, boolean doubtful) implements Item<E> {}

    /** Something that cannot be read, and so is a dead letter. */
    record Rejection<E>(SourceRecord source, int shard, String reason) implements Item<E> {}

    /** All that one record has for one writer. They travel together, so that no commit falls between them. */
    record Several<E>(SourceRecord source, int shard, List<Item<E>> items) implements Item<E> {
        public static <E> Item<E> of(SourceRecord source, List<Item<E>> items) {
            return items.size() == 1
                    ? items.get(0)
                    : new Several<>(source, items.get(0).shard(), items);
        }
    }
}
