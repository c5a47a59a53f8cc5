package dev.jetlane.messaging.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A ledger as status shows it.
 *
 * @param unfinished the records that have been read and are not done, leased and parked ones included
 * @param retrying the keys, or records with no key, that are waiting for or making a further attempt
 * @param blocking the oldest unfinished records that have failed or are with a consumer
 */
public record DeliveryProgress(
        List<ConsumerStatus> consumers, long unfinished, int leased, int retrying, List<Blocker> blocking) {
    private static final int MAX_BLOCKERS = 10;
    private static final int MAX_KEY_SHOWN = 200;

    /** A consumer that is not active stands by in {@code failover} mode. */
    public record ConsumerStatus(String id, boolean active, int leased) {}

    /** A record that the subscription cannot move past yet. */
    public record Blocker(@Nullable String key, int partition, long offset, int attempt, String reason) {}

    static DeliveryProgress of(
            List<ConsumerStatus> consumers, ReadAheadBuffer buffer, KeyQueues queues, Leases leases) {
        long parked =
                buffer.cursors().stream().mapToLong(SourceCursor::parkedCount).sum();
        Stream<PendingRecord> oldestLeased = buffer.cursors().stream()
                .flatMap(cursor -> cursor.pending.values().stream().limit(1))
                .filter(pending -> pending.lease != null);
        List<Blocker> blocking = Stream.concat(queues.retrying().stream().map(KeyQueue::head), oldestLeased)
                .distinct()
                .limit(MAX_BLOCKERS)
                .map(DeliveryProgress::blocker)
                .toList();
        return new DeliveryProgress(
                consumers,
                buffer.size() + parked,
                leases.count(),
                queues.retrying().size(),
                blocking);
    }

    private static Blocker blocker(PendingRecord pending) {
        LedgerRecord item = pending.item;
        byte[] key = item.key();
        Lease lease = pending.lease;
        String state = lease == null ? "Waiting for another attempt" : "With consumer '%s'".formatted(lease.holder.id);
        return new Blocker(
                key == null ? null : new String(key, 0, Math.min(key.length, MAX_KEY_SHOWN), UTF_8),
                item.partition(),
                item.offset(),
                pending.failures + 1,
                pending.lastFailure.isEmpty() ? state : state + ", after: " + pending.lastFailure);
    }
}
