package dev.jetlane.messaging.ledger;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The pending records in memory, and what to read next. Records that pile up behind a retry are parked: forgotten but
 * for their key and first offset, and read again once the retry is over. So a failing key holds back no other key, and
 * takes no memory, however many records it has.
 */
final class ReadAheadBuffer {
    /** Records may wait behind retries until they take this part of the buffer, since reading again has a cost. */
    private static final int HELD_BACK_PART = 8;

    /** With no consumer, this part of the buffer is read ahead: enough for the first one's first call. */
    private static final int IDLE_PART = 20;

    private final DeliveryRules rules;
    private final KeyQueues queues;
    private final Map<Integer, SourceCursor> cursors = new TreeMap<>();
    private long sequence;
    private int records;
    private long bytes;

    ReadAheadBuffer(DeliveryRules rules, KeyQueues queues) {
        this.rules = rules;
        this.queues = queues;
    }

    void add(SourceCursor cursor) {
        cursors.putIfAbsent(cursor.source, cursor);
    }

    SourceCursor cursor(int source) {
        return requireNonNull(cursors.get(source));
    }

    Collection<SourceCursor> cursors() {
        return cursors.values();
    }

    int size() {
        return records;
    }

    private boolean isFull(boolean hasConsumers) {
        int part = hasConsumers ? 1 : IDLE_PART;
        return records >= rules.maxRecords() / part || bytes >= rules.maxBytes() / part;
    }

    /** The first offset wanted from this source, if any. Parked records come before new ones. */
    OptionalLong wanted(SourceCursor cursor, boolean hasConsumers) {
        long from = cursor.frontier;
        for (Map.Entry<Long, SourceCursor.Parked> tail : cursor.parked.entrySet()) {
            if (!queues.isRetrying(tail.getKey())) {
                from = Math.min(from, tail.getValue().from);
            }
        }
        return isFull(hasConsumers) || from >= cursor.limit ? OptionalLong.empty() : OptionalLong.of(from);
    }

    /** Takes in all the records that the source has from one offset up to another. */
    void accept(SourceCursor cursor, long from, List<LedgerRecord> items, long to) {
        if (from > cursor.frontier) {
            return;
        }
        var resumed = new HashSet<Long>();
        cursor.parked.forEach((key, tail) -> {
            if (from <= tail.from && tail.from < to && !queues.isRetrying(key)) {
                resumed.add(key);
            }
        });
        for (LedgerRecord item : items) {
            Long orderKey = queues.keyOf(item);
            Long key = parkedUnder(cursor, item, orderKey);
            SourceCursor.Parked tail = key == null || cursor.parked.isEmpty() ? null : cursor.parked.get(key);
            boolean isNew = item.at() >= cursor.frontier && item.at() < cursor.limit;
            if (tail == null || (isNew && resumed.contains(key))) {
                if (isNew) {
                    admit(cursor, item, orderKey);
                }
            } else if (isNew) {
                tail.count++;
            } else if (resumed.contains(key) && item.at() >= tail.from && item.at() < cursor.frontier) {
                tail.count--;
                admit(cursor, item, orderKey).pinned = !Objects.equals(key, orderKey);
            }
        }
        for (Long key : resumed) {
            if (to >= cursor.frontier) {
                cursor.missed += Math.max(0, requireNonNull(cursor.parked.remove(key)).count);
            } else {
                requireNonNull(cursor.parked.get(key)).from = to;
            }
        }
        cursor.frontier = Math.max(cursor.frontier, Math.min(to, cursor.limit));
    }

    /** Release 0.1.0 parked by the record's key also in the modes whose order key is the partition. */
    private @Nullable Long parkedUnder(SourceCursor cursor, LedgerRecord item, @Nullable Long orderKey) {
        boolean byOwnKey = rules.mode().hasOneActiveConsumer()
                && item.key() != null
                && !cursor.parked.isEmpty()
                && cursor.parked.containsKey(item.keyHash());
        return byOwnKey ? Long.valueOf(item.keyHash()) : orderKey;
    }

    PendingRecord admit(SourceCursor cursor, LedgerRecord item, @Nullable Long key) {
        KeyQueue queue = queues.queueFor(key);
        var pending = new PendingRecord(cursor, item, queue, sequence++);
        cursor.pending.put(item.at(), pending);
        records++;
        bytes += item.bytes();
        queue.bytes += item.bytes();
        queue.waiting.addLast(pending);
        if (queue.waiting.size() == 1) {
            queues.changed(queue);
        }
        return pending;
    }

    /** Forgets a record that has been taken off its queue. */
    void remove(PendingRecord pending) {
        pending.cursor.pending.remove(pending.item.at());
        records--;
        bytes -= pending.item.bytes();
        pending.queue.bytes -= pending.item.bytes();
    }

    void parkWhatIsHeldBack() {
        long heldRecords = 0;
        long heldBytes = 0;
        for (KeyQueue queue : queues.retrying()) {
            heldRecords += Math.max(0, queue.waiting.size() - 1);
            heldBytes += queue.bytes - queue.head().item.bytes();
        }
        if (heldRecords > rules.maxRecords() / HELD_BACK_PART || heldBytes > rules.maxBytes() / HELD_BACK_PART) {
            queues.retrying().forEach(this::parkTail);
        }
    }

    /** Keeps the first waiting record, and any that is pinned or has attempts to remember. */
    private void parkTail(KeyQueue queue) {
        while (queue.waiting.size() > 1 && queue.waiting.getLast().failures == 0 && !queue.waiting.getLast().pinned) {
            PendingRecord last = queue.waiting.removeLast();
            remove(last);
            SourceCursor.Parked tail = last.cursor.parked.computeIfAbsent(
                    requireNonNull(queue.key), key -> new SourceCursor.Parked(Long.MAX_VALUE, 0));
            tail.from = Math.min(tail.from, last.item.at());
            tail.count++;
        }
    }
}
