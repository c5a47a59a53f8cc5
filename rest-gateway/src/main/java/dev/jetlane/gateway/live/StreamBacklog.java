package dev.jetlane.gateway.live;

/** What one reader is still owed. Any thread may tell it of changes; one at a time takes the events. */
interface StreamBacklog {
    void changed(String key);

    /** Changes may have been missed. */
    void startOver();

    /** Reads the next rows that are owed, if any. Blocks; where it throws, they stay owed. */
    void writeNext(EventBuffer events);

    /** Whether the last event has been taken. */
    default boolean isOver() {
        return false;
    }
}
