package dev.jetlane.engine.shard;

import dev.jetlane.engine.event.SourceRecord;
import java.util.function.Consumer;

/** Reads again what a writer has had since its last staging. */
public interface SourceHistory {
    /** Hands over the committed records of a partition from one offset up to another, in order. It may block. */
    void read(int input, int partition, long from, long to, Consumer<SourceRecord> reader);

    /** Like {@link #read}, but passes over what retention has removed, and stops at the partition's end. */
    default void readKept(int input, int partition, long from, long to, Consumer<SourceRecord> reader) {
        read(input, partition, from, to, reader);
    }
}
