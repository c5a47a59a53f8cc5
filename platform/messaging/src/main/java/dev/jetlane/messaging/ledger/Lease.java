package dev.jetlane.messaging.ledger;

import dev.jetlane.messaging.client.Message;

/** One delivery of a record to a consumer. */
final class Lease {
    final String id;
    final PendingRecord pending;
    final ConsumerSession holder;
    /** Counts the subscription's answers that carried messages, so that no two deliveries share an id. */
    final long batch;

    long deadline;

    Lease(PendingRecord pending, ConsumerSession holder, long batch, long deadline) {
        this.id = pending.cursor.source + "_" + pending.item.at() + "_" + batch;
        this.pending = pending;
        this.holder = holder;
        this.batch = batch;
        this.deadline = deadline;
    }

    Message toMessage() {
        LedgerRecord item = pending.item;
        return new Message(
                id, item.key(), item.value(), pending.failures + 1, item.partition(), item.offset(), item.timestamp());
    }
}
