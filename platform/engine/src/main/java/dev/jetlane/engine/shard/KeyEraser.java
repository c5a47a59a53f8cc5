package dev.jetlane.engine.shard;

import dev.jetlane.engine.erasure.ErasedKeys;
import dev.jetlane.engine.event.Activity;
import dev.jetlane.engine.event.Item;
import dev.jetlane.engine.operator.Changes;
import dev.jetlane.engine.operator.Operator;
import dev.jetlane.engine.stored.Entry;
import dev.jetlane.engine.stored.ShardProgress;
import dev.jetlane.engine.stored.TopicPosition;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Applies erasures to one writer's shards. A writer hears of one late, when it may have folded newer events of the key
 * already. So it removes all that it has of the key, and then folds those events again, in the same commit. That gives every
 * version what a rebuild would give, whenever each hears of it.
 */
final class KeyEraser<E> {

    private final ErasedKeys keys;
    private final OwnShards<E> shards;
    private final SourceHistory history;
    private final Activity activity;

    /** Only what tells their topics apart is used. */
    private final List<TopicPosition> inputs;

    private long applied;

    KeyEraser(ErasedKeys keys, OwnShards<E> shards, ShardProgress start, SourceHistory history, Activity activity) {
        this.keys = keys;
        this.shards = shards;
        this.history = history;
        this.activity = activity;
        this.inputs = start.inputs();
        this.applied = start.erased();
    }

    /** The number of the last erasure that all of the shards have had. */
    long applied() {
        return applied;
    }

    boolean isDue() {
        return keys.latest() > applied;
    }

    boolean covers(Item<E> item) {
        return keys.latest() > 0 && keys.covers(item, inputs.get(item.source().input()));
    }

    /**
     * Call it on settled shards, once every event that they have decided is committed.
     *
     * @param changes those of each shard, which it adds to
     */
    void apply(long stamp, List<TopicPosition> reached, List<Changes> changes, long now) {
        var emptied = new HashSet<Shard<E>>();
        for (int i = 0; i < changes.size(); i++) {
            Shard<E> shard = shards.all().get(i);
            if (remove(shard, stamp, changes.get(i))) {
                emptied.add(shard);
            }
        }
        for (int input = 0; !emptied.isEmpty() && input < reached.size(); input++) {
            for (int partition = 0; partition < reached.get(input).partitions().size(); partition++) {
                foldAgain(emptied, input, partition, reached.get(input), now);
            }
        }
        for (int i = 0; i < changes.size(); i++) {
            Shard<E> shard = shards.all().get(i);
            if (emptied.contains(shard)) {
                var again = new Changes();
                shard.operator().prepare(stamp, again);
                shard.operator().settle(stamp, again);
                changes.get(i).addAll(again);
            }
        }
        activity.end();
        applied = keys.latest();
    }

    private boolean isPending(Shard<E> shard, String key) {
        return keys.isErasedSince(key, Math.max(applied, shard.restoredAt().erased()));
    }

    private boolean remove(Shard<E> shard, long stamp, Changes changes) {
        Operator<E> operator = shard.operator();
        List<Entry> erased = shard.entries()
                .filter(entry -> isPending(shard, operator.keyOf(entry)))
                .toList();
        for (Entry entry : erased) {
            Entry removal = Entry.removal(entry.key(), entry.slice(), stamp);
            operator.restore(removal);
            changes.entries().add(removal);
            changes.stored(entry, removal);
        }
        return !erased.isEmpty();
    }

    /** A shard's own decisions are in its states before it reads them back, so those are looked for up to the end. */
    private void foldAgain(Set<Shard<E>> emptied, int input, int partition, TopicPosition reached, long now) {
        long read = reached.next(partition);
        long to = shards.holdsDecisions(input)
                ? Long.MAX_VALUE
                : emptied.stream()
                        .mapToLong(
                                shard -> shard.restoredAt().inputs().get(input).next(partition))
                        .reduce(read, Math::max);
        boolean foreignKeys = reached.partitions().get(partition).foreignKeys();
        activity.end();
        history.readKept(input, partition, keys.firstAfter(applied, reached, partition), to, record -> {
            for (Item<E> item : shards.read(record, now, foreignKeys)) {
                Shard<E> shard = shards.of(item);
                String key = item instanceof Item.Event<E> event
                        ? event.key()
                        : item instanceof Item.Deletion<E> deletion ? deletion.key() : null;
                boolean had = record.offset() < read
                        || shard.hasApplied(record)
                        || shard.operator().hasDecided(record);
                if (had && key != null && emptied.contains(shard) && isPending(shard, key) && !covers(item)) {
                    shard.applyAgain(item, now);
                }
            }
            activity.end();
        });
    }
}
