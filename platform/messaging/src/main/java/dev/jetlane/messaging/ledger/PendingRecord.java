package dev.jetlane.messaging.ledger;

import org.jspecify.annotations.Nullable;

/** A record that has been read and is not yet done. */
final class PendingRecord {
    final SourceCursor cursor;
    final LedgerRecord item;
    final KeyQueue queue;
    /** Counts records in the order in which they were read. */
    final long sequence;

    int failures;
    String lastFailure = "";
    /** Whether the last attempt ended with its consumer's silence, which may have been this record's doing. */
    boolean lapsed;

    /** How often its consumer fell silent while an earlier record took the blame. Not stored. */
    int unblamedLapses;

    /** Whether a later record of its queue is done. Parking would bring that one back, so this one stays in memory. */
    boolean pinned;

    @Nullable
    Lease lease;

    PendingRecord(SourceCursor cursor, LedgerRecord item, KeyQueue queue, long sequence) {
        this.cursor = cursor;
        this.item = item;
        this.queue = queue;
        this.sequence = sequence;
    }
}
