package dev.jetlane.messaging.ledger;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The pending records in memory, and what to read next. Records that pile up behind a retry are parked: forgotten but
 * for their key and first offset, and read again once the retry is over. So a failing key holds back no other key, and
 * takes no memory, however many records it has.
 */
final class Window {
    /** Records may wait behind retries until they take this part of the window, since reading again has a cost. */
    private static final int HELD_BACK_PART = 8;

    /** With no consumer, this part of the window is read ahead: enough for the first one's first call. */
    private static final int IDLE_PART = 20;

    private final Rules rules;
    private final Lanes lanes;
    private final Map<Integer, Cursor> cursors = new TreeMap<>();
    private long sequence;
    private int records;
    private long bytes;

    Window(Rules rules, Lanes lanes) {
        this.rules = rules;
        this.lanes = lanes;
    }

    void add(Cursor cursor) {
        cursors.putIfAbsent(cursor.source, cursor);
    }

    Cursor cursor(int source) {
        return requireNonNull(cursors.get(source));
    }

    Collection<Cursor> cursors() {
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
    OptionalLong wanted(Cursor cursor, boolean hasConsumers) {
        long from = cursor.frontier;
        for (Map.Entry<Long, Cursor.Parked> tail : cursor.parked.entrySet()) {
            if (!lanes.isRetrying(tail.getKey())) {
                from = Math.min(from, tail.getValue().from);
            }
        }
        return isFull(hasConsumers) || from >= cursor.limit ? OptionalLong.empty() : OptionalLong.of(from);
    }

    /** Takes in all the records that the source has from one offset up to another. */
    void accept(Cursor cursor, long from, List<Item> items, long to) {
        if (from > cursor.frontier) {
            return;
        }
        var resumed = new HashSet<Long>();
        cursor.parked.forEach((key, tail) -> {
            if (from <= tail.from && tail.from < to && !lanes.isRetrying(key)) {
                resumed.add(key);
            }
        });
        for (Item item : items) {
            Long key = lanes.keyOf(item);
            Cursor.Parked tail = key == null || cursor.parked.isEmpty() ? null : cursor.parked.get(key);
            boolean isNew = item.at() >= cursor.frontier && item.at() < cursor.limit;
            if (tail == null || (isNew && resumed.contains(key))) {
                if (isNew) {
                    admit(cursor, item, key);
                }
            } else if (isNew) {
                tail.count++;
            } else if (resumed.contains(key) && item.at() >= tail.from && item.at() < cursor.frontier) {
                tail.count--;
                admit(cursor, item, key);
            }
        }
        for (Long key : resumed) {
            if (to >= cursor.frontier) {
                cursor.parked.remove(key);
            } else {
                requireNonNull(cursor.parked.get(key)).from = to;
            }
        }
        cursor.frontier = Math.max(cursor.frontier, Math.min(to, cursor.limit));
    }

    Pending admit(Cursor cursor, Item item, @Nullable Long key) {
        Lane lane = lanes.laneFor(key);
        var pending = new Pending(cursor, item, lane, sequence++);
        cursor.pending.put(item.at(), pending);
        records++;
        bytes += item.bytes();
        lane.bytes += item.bytes();
        lane.waiting.addLast(pending);
        if (lane.waiting.size() == 1) {
            lanes.changed(lane);
        }
        return pending;
    }

    /** Forgets a record that has been taken off its lane. */
    void remove(Pending pending) {
        pending.cursor.pending.remove(pending.item.at());
        records--;
        bytes -= pending.item.bytes();
        pending.lane.bytes -= pending.item.bytes();
    }

    void parkWhatIsHeldBack() {
        long heldRecords = 0;
        long heldBytes = 0;
        for (Lane lane : lanes.retrying()) {
            heldRecords += Math.max(0, lane.waiting.size() - 1);
            heldBytes += lane.bytes - lane.head().item.bytes();
        }
        if (heldRecords > rules.maxRecords() / HELD_BACK_PART || heldBytes > rules.maxBytes() / HELD_BACK_PART) {
            lanes.retrying().forEach(this::parkTail);
        }
    }

    /** Keeps the first waiting record, and any with attempts to remember. */
    private void parkTail(Lane lane) {
        while (lane.waiting.size() > 1 && lane.waiting.getLast().failures == 0) {
            Pending last = lane.waiting.removeLast();
            remove(last);
            Cursor.Parked tail = last.cursor.parked.computeIfAbsent(
                    requireNonNull(lane.key), key -> new Cursor.Parked(Long.MAX_VALUE, 0));
            tail.from = Math.min(tail.from, last.item.at());
            tail.count++;
        }
    }
}
