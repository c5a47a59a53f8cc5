package dev.jetlane.messaging.ledger;

import org.jspecify.annotations.Nullable;

/** A record that has been read and is not yet done. */
final class Pending {
    final Cursor cursor;
    final Item item;
    final Lane lane;
    /** Counts records in the order in which they were read. */
    final long sequence;

    int failures;
    String lastFailure = "";
    /** Whether the last attempt ended with its consumer's silence, which may have been this record's doing. */
    boolean lapsed;

    @Nullable
    Lease lease;

    Pending(Cursor cursor, Item item, Lane lane, long sequence) {
        this.cursor = cursor;
        this.item = item;
        this.lane = lane;
        this.sequence = sequence;
    }
}
