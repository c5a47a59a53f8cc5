package dev.jetlane.views;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.api.Slice;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.state.DeadLetter;
import dev.jetlane.state.Signer;
import dev.jetlane.views.fold.Event;
import dev.jetlane.views.fold.Input;
import dev.jetlane.views.fold.Rewind;
import dev.jetlane.views.fold.Staged;
import dev.jetlane.views.fold.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** One shard in memory: sends each record to its table, to another shard or to the dead letters. Never blocks. */
final class Shard<E> {
    /** Reading stops at this many bytes of forwards and dead letters, until they are committed. */
    private static final long FULL_BYTES = 8 << 20;

    /** Events are folded this many at a time; see {@link Table#fetchAhead}. */
    private static final int GROUP = 32;

    private final ViewLayout layout;
    private final int index;
    private final Table<E> table;
    private final ShardStore store;
    private final Signer forwards;
    private final List<Event<E>> group = new ArrayList<>();
    private final List<Input> groupInputs = new ArrayList<>();

    /** The newest time among the accepted events of the source partition that is being read. */
    private long newest;

    private Checkpoint live;
    private byte[] staged;
    private Outbox outbox;
    private boolean changed = true;

    /** After a rewind, where reading had got to: the event to blame lies before it. Null while all goes well. */
    private @Nullable Checkpoint carefulUntil;

    private boolean refused;

    Shard(ViewLayout layout, int index, Table<E> table, ShardStore store, Checkpoint restored, Signer forwards) {
        this.layout = layout;
        this.index = index;
        this.table = table;
        this.store = store;
        this.forwards = forwards;
        this.live = restored;
        this.staged = restored.write();
        this.outbox = new Outbox(index, layout.shards());
    }

    int index() {
        return index;
    }

    /** Includes what has not been committed. Do not change it. */
    Checkpoint live() {
        return live;
    }

    /** Takes a source partition's records, and the offset that follows them and any transaction markers. */
    void readSource(int partition, List<ConsumerRecord<byte[], byte[]>> records, long next, long now) {
        live.positions.put(partition, next);
        changed = true;
        newest = live.newest.getOrDefault(partition, Long.MIN_VALUE);
        for (ConsumerRecord<byte[], byte[]> record : records) {
            take(new Input(record.key(), record.value(), partition, record.offset(), record.timestamp()), now);
        }
        foldGroup();
        live.newest.put(partition, newest);
    }

    /** Like {@link #readSource}; returns how many records were ignored as forged. */
    int readForwards(List<ConsumerRecord<byte[], byte[]>> records, long next, long now) {
        live.forwardPosition = next;
        int forged = 0;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            if (!forwards.isGenuine(record)) {
                forged++;
                continue;
            }
            Parcel.Opened parcel = Parcel.open(record.value());
            if (isNew(parcel)) {
                changed = true;
                for (Input input : parcel.records()) {
                    // A result that could not be made has no record to read again.
                    if (input.partition() >= 0) {
                        take(input, now);
                    }
                }
            }
        }
        foldGroup();
        return forged;
    }

    private boolean isNew(Parcel.Opened parcel) {
        long end = parcel.firstNumber() + parcel.records().size();
        if (parcel.sender() != Parcel.REPLAY) {
            boolean fresh = parcel.firstNumber() == live.received[parcel.sender()];
            if (fresh) {
                live.received[parcel.sender()] = end;
            }
            return fresh;
        }
        if (parcel.epoch() == live.replayTopic && parcel.firstNumber() < live.replayPosition) {
            return false;
        }
        live.replayTopic = parcel.epoch();
        live.replayPosition = end;
        live.replayed += parcel.records().size();
        return true;
    }

    private void take(Input input, long now) {
        Event<E> event;
        try {
            event = table.read(input, now);
        } catch (Unreadable e) {
            // Dead letters keep the order of the log.
            foldGroup();
            deadLetter(input, e.reason());
            return;
        }
        int target = layout.shardOf(event.key());
        if (target != index) {
            outbox.forward(target, live.sent[target]++, input);
            newest = Math.max(newest, event.time());
            return;
        }
        group.add(event);
        groupInputs.add(input);
        if (group.size() == GROUP) {
            foldGroup();
        }
    }

    private void foldGroup() {
        try {
            table.fetchAhead(group);
            for (int i = 0; i < group.size(); i++) {
                fold(group.get(i), groupInputs.get(i));
            }
        } finally {
            group.clear();
            groupInputs.clear();
        }
    }

    private void fold(Event<E> event, Input input) {
        try {
            table.add(event, carefulUntil != null);
            live.events++;
            newest = Math.max(newest, event.time());
        } catch (Unreadable e) {
            refused = true;
            deadLetter(input, e.reason());
        }
    }

    private void deadLetter(Input input, String reason) {
        live.deadLetters++;
        outbox.add(new DeadLetter(
                live.owner,
                layout.source().name(),
                input.partition(),
                input.offset(),
                input.timestamp(),
                input.key(),
                input.value(),
                reason));
    }

    /** Moves a source partition's position over records that are gone. */
    void skip(int partition, long to, long missed) {
        live.positions.put(partition, to);
        live.missed += missed;
        changed = true;
    }

    void advance(long watermark) {
        table.advance(watermark);
    }

    boolean hasWork(long now) {
        return changed || table.isDue(now);
    }

    boolean isFull() {
        return outbox.bytes() >= FULL_BYTES;
    }

    /** Hands over everything since the last call. May throw {@link Rewind}. */
    Commit stage(long now) {
        long stamp = Math.max(now, live.stamp + 1);
        Staged work = table.stage(stamp);
        for (Staged.Failure failure : work.failures()) {
            Slice slice = failure.slice();
            deadLetter(
                    new Input(
                            slice.key().getBytes(UTF_8),
                            null,
                            -1,
                            -1,
                            slice.start().toEpochMilli()),
                    failure.reason());
        }
        live.stamp = stamp;
        live.watermark = table.watermark();
        live.rows = table.rows();
        live.bytes = table.rowBytes();
        staged = live.write();
        var commit = new Commit(store, work, outbox, Checkpoint.read(staged), new CompletableFuture<>());
        outbox = new Outbox(index, layout.shards());
        if (carefulUntil != null && !refused && hasReached(carefulUntil)) {
            carefulUntil = null;
        }
        changed = false;
        refused = false;
        return commit;
    }

    private boolean hasReached(Checkpoint mark) {
        return live.forwardPosition >= mark.forwardPosition && live.hasReached(mark.positions);
    }

    /** Goes back to the last staging. The caller must read again from the positions of {@link #live}. */
    void rewind(Rewind cause) {
        if (carefulUntil != null) {
            throw new IllegalStateException(
                    "View '%s' fails on a state that it accepted before; its code must give the same result each time"
                            .formatted(layout.id().name()),
                    cause);
        }
        table.rewind();
        carefulUntil = live;
        live = Checkpoint.read(staged);
        outbox = new Outbox(index, layout.shards());
    }
}
