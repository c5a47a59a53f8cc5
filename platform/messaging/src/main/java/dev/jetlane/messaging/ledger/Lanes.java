package dev.jetlane.messaging.ledger;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sorts pending records by key, and knows which of them may be delivered next. */
final class Lanes {
    private final boolean keyOrder;
    private final Map<Long, Lane> byKey = new HashMap<>();
    private final NavigableSet<Lane> free = Lane.shelf();
    private final NavigableSet<Lane> backingOff = Lane.shelf();
    private final Set<Lane> retrying = new LinkedHashSet<>();
    private long made;

    Lanes(boolean keyOrder) {
        this.keyOrder = keyOrder;
    }

    /** Null for a record that is in no order. */
    @Nullable
    Long keyOf(Item item) {
        return keyOrder && item.key() != null ? Long.valueOf(item.keyHash()) : null;
    }

    Lane laneFor(@Nullable Long key) {
        return key == null ? new Lane(null, made++) : byKey.computeIfAbsent(key, absent -> new Lane(key, made++));
    }

    /** Files the lane where it now belongs. Call it after any change to the lane's first records. */
    void changed(Lane lane) {
        if (!lane.isEmpty() && lane.head().failures > 0) {
            retrying.add(lane);
        } else if (!retrying.isEmpty()) {
            retrying.remove(lane);
        }
        if (lane.waiting.isEmpty()) {
            lane.moveTo(null, 0);
            if (lane.isEmpty() && lane.key != null) {
                byKey.remove(lane.key);
            }
        } else if (lane.notBefore > 0) {
            lane.moveTo(backingOff, lane.notBefore);
        } else {
            Lease lease = lane.head().lease;
            lane.moveTo(lease == null ? free : lease.holder.held, lane.waiting.getFirst().sequence);
        }
    }

    void endBackoffs(long now) {
        while (nextBackoffEnd() <= now) {
            Lane lane = backingOff.first();
            lane.notBefore = 0;
            changed(lane);
        }
    }

    long nextBackoffEnd() {
        return backingOff.isEmpty() ? Long.MAX_VALUE : backingOff.first().notBefore;
    }

    /** The oldest record among the free keys, the keys that this consumer holds already, or both. */
    @Nullable
    Pending next(Session consumer, boolean amongFree, boolean amongHeld) {
        Pending ofFreeKey =
                !amongFree || free.isEmpty() ? null : free.first().waiting.getFirst();
        if (!amongHeld || consumer.held.isEmpty()) {
            return ofFreeKey;
        }
        Pending ofHeldKey = consumer.held.first().waiting.getFirst();
        return ofFreeKey != null && ofFreeKey.sequence < ofHeldKey.sequence ? ofFreeKey : ofHeldKey;
    }

    int freeCount() {
        return free.size();
    }

    /** The lanes whose first record has failed, longest so first. */
    Collection<Lane> retrying() {
        return retrying;
    }

    boolean isRetrying(long key) {
        return retrying.contains(byKey.get(key));
    }
}
