package dev.jetlane.messaging.ledger;

import java.util.LinkedHashSet;
import java.util.NavigableSet;
import java.util.Set;

/** A consumer that has joined. */
final class ConsumerSession {
    final String id;
    /** Soonest deadline first. */
    final Set<Lease> leases = new LinkedHashSet<>();
    /** The queues that this consumer holds and that have more to give. */
    final NavigableSet<KeyQueue> held = KeyQueue.shelf();

    /** Whether it works through its messages one by one, so that only the oldest is surely in its hands. */
    boolean fetchesAhead;

    long lastSeen;
    /** The last receive that was answered, and the batch that it got, or 0 for none. */
    long answeredTurn;

    long answeredBatch;
    /** The last batch that it got, so that whoever has waited longest is served first. */
    long servedBatch;

    ConsumerSession(String id, long now) {
        this.id = id;
        this.lastSeen = now;
    }
}
