package dev.jetlane.engine.event;

import java.util.List;

/** Makes items of records, for one branch of a plan. */
public interface ItemReader<E> {
    /**
     * Adds the record's items, or those that it says are meant. Whatever goes wrong makes a rejection.
     *
     * @param path what the items' paths begin with
     */
    void read(SourceRecord record, String path, EventReader.Reading reading, List<? super Item<E>> items);

    /** Whether a deletion under this event's record key would miss the event's row. */
    default boolean hasForeignKey(Item.Event<?> event) {
        return false;
    }
}
