package dev.jetlane.messaging.ledger;

import dev.jetlane.messaging.client.Mode;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sorts pending records by their order key, and knows which of them may be delivered next. */
final class KeyQueues {
    private final Mode mode;
    private final Map<Long, KeyQueue> byKey = new HashMap<>();
    private final NavigableSet<KeyQueue> free = KeyQueue.shelf();
    private final NavigableSet<KeyQueue> backingOff = KeyQueue.shelf();
    private final Set<KeyQueue> retrying = new LinkedHashSet<>();
    private long made;

    KeyQueues(Mode mode) {
        this.mode = mode;
    }

    /** The partition where the mode keeps log order, or else the key's hash. Null for a record that is in no order. */
    @Nullable
    Long keyOf(LedgerRecord item) {
        if (mode.hasOneActiveConsumer()) {
            return (long) item.partition();
        }
        return mode.keepsKeyOrder() && item.key() != null ? Long.valueOf(item.keyHash()) : null;
    }

    KeyQueue queueFor(@Nullable Long key) {
        return key == null
                ? new KeyQueue(null, made++)
                : byKey.computeIfAbsent(key, absent -> new KeyQueue(key, made++));
    }

    /** Files the queue where it now belongs. Call it after any change to the queue's first records. */
    void changed(KeyQueue queue) {
        if (!queue.isEmpty() && queue.head().failures > 0) {
            retrying.add(queue);
        } else if (!retrying.isEmpty()) {
            retrying.remove(queue);
        }
        if (queue.waiting.isEmpty()) {
            queue.moveTo(null, 0);
            if (queue.isEmpty() && queue.key != null) {
                byKey.remove(queue.key);
            }
        } else if (queue.notBefore > 0) {
            queue.moveTo(backingOff, queue.notBefore);
        } else {
            Lease lease = queue.head().lease;
            queue.moveTo(lease == null ? free : lease.holder.held, queue.waiting.getFirst().sequence);
        }
    }

    void endBackoffs(long now) {
        while (nextBackoffEnd() <= now) {
            KeyQueue queue = backingOff.first();
            queue.notBefore = 0;
            changed(queue);
        }
    }

    long nextBackoffEnd() {
        return backingOff.isEmpty() ? Long.MAX_VALUE : backingOff.first().notBefore;
    }

    /** The oldest record among the free keys, the keys that this consumer holds already, or both. */
    @Nullable
    PendingRecord next(ConsumerSession consumer, boolean amongFree, boolean amongHeld) {
        PendingRecord ofFreeKey =
                !amongFree || free.isEmpty() ? null : free.first().waiting.getFirst();
        if (!amongHeld || consumer.held.isEmpty()) {
            return ofFreeKey;
        }
        PendingRecord ofHeldKey = consumer.held.first().waiting.getFirst();
        return ofFreeKey != null && ofFreeKey.sequence < ofHeldKey.sequence ? ofFreeKey : ofHeldKey;
    }

    int freeCount() {
        return free.size();
    }

    /** The queues whose first record has failed, longest so first. */
    Collection<KeyQueue> retrying() {
        return retrying;
    }

    boolean isRetrying(long key) {
        return retrying.contains(byKey.get(key));
    }
}
