package dev.jetlane.messaging.ledger;

import static java.util.Objects.requireNonNull;

import dev.jetlane.messaging.client.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hands records to consumers, and takes them back: done, failed, or untouched. */
final class Leases {
    private static final int MAX_BATCH_BYTES = 2 << 20;

    private final Rules rules;
    private final Window window;
    private final Lanes lanes;
    private final Consumer<Pending> deadLetters;
    private final Map<String, Lease> byId = new HashMap<>();

    Leases(Rules rules, Window window, Lanes lanes, Consumer<Pending> deadLetters) {
        this.rules = rules;
        this.window = window;
        this.lanes = lanes;
        this.deadLetters = deadLetters;
    }

    @Nullable
    Lease find(String id) {
        return byId.get(id);
    }

    int count() {
        return byId.size();
    }

    List<Message> grant(Session consumer, int max, int maxNewKeys, boolean runs, long batch, long now) {
        var messages = new ArrayList<Message>();
        long bytes = 0;
        int newKeys = 0;
        while (messages.size() < max && bytes < MAX_BATCH_BYTES) {
            Pending next = lanes.next(consumer, newKeys < maxNewKeys, runs);
            if (next == null || !mayJoin(next, consumer)) {
                break;
            }
            newKeys += next.lane.leased.isEmpty() ? 1 : 0;
            next.lane.waiting.removeFirst();
            messages.add(begin(next, consumer, batch, now).toMessage());
            bytes += next.item.bytes();
        }
        return messages;
    }

    /**
     * A record that crashes its consumers costs all that they held an attempt. So the last attempt after such a silence
     * is made alone, and only the culprit becomes a dead letter.
     */
    private boolean mayJoin(Pending next, Session consumer) {
        return consumer.leases.isEmpty()
                || !(isSuspect(next) || isSuspect(consumer.leases.iterator().next().pending));
    }

    private boolean isSuspect(Pending pending) {
        return pending.lapsed && pending.failures + 1 >= rules.maxAttempts();
    }

    /** Leases a record that has been taken off its lane's waiting line. */
    Lease begin(Pending pending, Session consumer, long batch, long now) {
        var lease = new Lease(pending, consumer, batch, now + rules.leaseMillis());
        pending.lease = lease;
        pending.lane.leased.addLast(pending);
        byId.put(lease.id, lease);
        consumer.leases.add(lease);
        lanes.changed(pending.lane);
        return lease;
    }

    void extend(Lease lease, long now) {
        lease.holder.leases.remove(lease);
        lease.deadline = now + rules.leaseMillis();
        lease.holder.leases.add(lease);
    }

    void acknowledge(Lease lease) {
        Pending pending = lease.pending;
        pending.lane.leased.remove(pending);
        end(lease);
        window.remove(pending);
        lanes.changed(pending.lane);
    }

    void reject(Lease lease, String reason, long now) {
        fail(lease, reason, false, now + rules.backoffAfter(lease.pending.failures + 1));
    }

    /** A lease that ran out has been a pause in itself, so there is no back-off. */
    boolean lapse(Session consumer, long now) {
        boolean any = false;
        while (nextDeadline(consumer) <= now) {
            Lease overdue = consumer.leases.iterator().next();
            // Extensions can reorder a key's leases; the blame goes to the earliest that is overdue.
            Lease first = overdue.pending.lane.leased.stream()
                    .map(pending -> requireNonNull(pending.lease))
                    .filter(lease -> lease.deadline <= now)
                    .findFirst()
                    .orElseThrow();
            fail(first, "The lease of consumer '%s' ended".formatted(consumer.id), true, 0);
            any = true;
        }
        return any;
    }

    static long nextDeadline(Session consumer) {
        return consumer.leases.isEmpty()
                ? Long.MAX_VALUE
                : consumer.leases.iterator().next().deadline;
    }

    /** Takes a record back at no cost in attempts. */
    void release(Lease lease) {
        takeBackFrom(lease.pending);
        lanes.changed(lease.pending.lane);
    }

    void releaseAll(Session consumer) {
        while (!consumer.leases.isEmpty()) {
            release(consumer.leases.iterator().next());
        }
    }

    private void fail(Lease lease, String reason, boolean lapsed, long notBefore) {
        Pending pending = lease.pending;
        takeBackFrom(pending);
        pending.failures++;
        pending.lastFailure = reason;
        pending.lapsed = lapsed;
        if (pending.failures >= rules.maxAttempts()) {
            pending.lane.waiting.removeFirst();
            window.remove(pending);
            deadLetters.accept(pending);
        } else {
            pending.lane.notBefore = notBefore;
        }
        lanes.changed(pending.lane);
    }

    /** The key's later records come back with it, so that none of them is done before it. */
    private void takeBackFrom(Pending first) {
        Lane lane = first.lane;
        while (first.lease != null) {
            Pending last = lane.leased.removeLast();
            end(requireNonNull(last.lease));
            lane.waiting.addFirst(last);
        }
    }

    private void end(Lease lease) {
        byId.remove(lease.id);
        lease.holder.leases.remove(lease);
        lease.pending.lease = null;
    }
}
