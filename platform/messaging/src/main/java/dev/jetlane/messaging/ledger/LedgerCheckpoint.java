package dev.jetlane.messaging.ledger;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * All that a new owner needs to go on where the last one stopped, besides the topic. Its size follows the buffer, not
 * the backlog.
 *
 * @param batches how many batches have been delivered
 * @param consumers longest-serving first
 */
public record LedgerCheckpoint(long batches, List<ConsumerState> consumers, List<CursorState> sources) {
    public static final LedgerCheckpoint EMPTY = new LedgerCheckpoint(0, List.of(), List.of());

    private static final int RUN_LENGTH = 5;

    /** A consumer, with the last call that it was answered, in case the answer was lost with the owner. */
    public record ConsumerState(String id, long turn, long batch) {}

    /** The records of a key that are parked from an offset on. */
    public record Tail(long key, long from, long count) {}

    /**
     * A cursor.
     *
     * @param runs the pending records, as five numbers for each run of neighbours that are alike: the gap before it, its
     *     length, its failures, its consumer's index or -1, and how many batches ago it was delivered
     * @param pinned the pending records that may not be parked; null, as release 0.1.0 stored it, stands for all
     */
    public record CursorState(
            int source, long frontier, long limit, long[] runs, List<Tail> parked, long @Nullable [] pinned) {}

    /** What is known of one pending record. */
    record Attempt(int failures, @Nullable String holder, long batch) {}

    /** Takes these offsets for the place in the topic, and keeps the consumers and the place in the dead letters. */
    public LedgerCheckpoint rewoundTo(Map<Integer, Long> offsets) {
        var cursors = new ArrayList<>(sources);
        cursors.removeIf(saved -> saved.source() != Ledger.REPLAYS);
        offsets.forEach((partition, offset) ->
                cursors.add(new CursorState(partition, offset, Long.MAX_VALUE, new long[0], List.of(), new long[0])));
        return new LedgerCheckpoint(batches, consumers, cursors);
    }

    /** Leaves out the partitions that a topic of this size does not have. */
    public LedgerCheckpoint within(int partitions) {
        return new LedgerCheckpoint(
                batches,
                consumers,
                sources.stream().filter(saved -> saved.source() < partitions).toList());
    }

    /** By partition of the topic, the first offset that has never been read. */
    public Map<Integer, Long> frontiers() {
        return sources.stream()
                .filter(saved -> saved.source() != Ledger.REPLAYS)
                .collect(Collectors.toMap(CursorState::source, CursorState::frontier));
    }

    static LedgerCheckpoint of(long batches, Collection<ConsumerSession> sessions, Collection<SourceCursor> cursors) {
        var indexes = new HashMap<ConsumerSession, Integer>();
        var consumers = new ArrayList<ConsumerState>();
        for (ConsumerSession session : sessions) {
            indexes.put(session, consumers.size());
            consumers.add(new ConsumerState(session.id, session.answeredTurn, session.answeredBatch));
        }
        var sources = new ArrayList<CursorState>();
        for (SourceCursor cursor : cursors) {
            var parked = new ArrayList<Tail>();
            cursor.parked.forEach((key, tail) -> parked.add(new Tail(key, tail.from, tail.count)));
            long[] pinned = cursor.pending.values().stream()
                    .filter(pending -> pending.pinned)
                    .mapToLong(pending -> pending.item.at())
                    .toArray();
            sources.add(new CursorState(
                    cursor.source, cursor.frontier, cursor.limit, runs(cursor, indexes, batches), parked, pinned));
        }
        return new LedgerCheckpoint(batches, consumers, sources);
    }

    private static long[] runs(SourceCursor cursor, Map<ConsumerSession, Integer> indexes, long batches) {
        long[] runs = new long[16 * RUN_LENGTH];
        int size = 0;
        long end = 0;
        for (PendingRecord pending : cursor.pending.values()) {
            Lease lease = pending.lease;
            long gap = pending.item.at() - end;
            long age = lease == null ? -1 : batches - lease.batch;
            if (size > 0 && gap == 0 && runs[size - 3] == pending.failures && runs[size - 1] == age) {
                runs[size - 4]++;
            } else {
                runs = size == runs.length ? Arrays.copyOf(runs, 2 * size) : runs;
                runs[size++] = gap;
                runs[size++] = 1;
                runs[size++] = pending.failures;
                runs[size++] = lease == null ? -1 : requireNonNull(indexes.get(lease.holder));
                runs[size++] = age;
            }
            end = pending.item.at() + 1;
        }
        return Arrays.copyOf(runs, size);
    }

    SourceCursor cursor(CursorState saved) {
        var cursor = new SourceCursor(saved.source(), saved.frontier(), saved.limit());
        saved.parked()
                .forEach(tail -> cursor.parked.put(tail.key(), new SourceCursor.Parked(tail.from(), tail.count())));
        long[] runs = saved.runs();
        long at = 0;
        for (int i = 0; i < runs.length; i += RUN_LENGTH) {
            String holder =
                    runs[i + 3] < 0 ? null : consumers.get((int) runs[i + 3]).id();
            var attempt = new Attempt((int) runs[i + 2], holder, batches - runs[i + 4]);
            at += runs[i];
            for (long end = at + runs[i + 1]; at < end; at++) {
                cursor.restoring.put(at, attempt);
            }
        }
        long[] pinned = saved.pinned();
        cursor.pinned.addAll(
                pinned == null
                        ? cursor.restoring.keySet()
                        : Arrays.stream(pinned).boxed().toList());
        return cursor;
    }
}
