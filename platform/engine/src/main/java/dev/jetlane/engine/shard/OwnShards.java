package dev.jetlane.engine.shard;

import static java.util.Objects.requireNonNull;

import dev.jetlane.engine.event.Activity;
import dev.jetlane.engine.event.EventReader;
import dev.jetlane.engine.event.Item;
import dev.jetlane.engine.event.Keys;
import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.plan.Plan;
import dev.jetlane.engine.stored.PartitionPosition;
import dev.jetlane.engine.stored.TopicPosition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which shards one writer has, and what a record holds for them. */
final class OwnShards<E> {

    private final Plan<E> plan;
    private final List<Shard<E>> all;
    private final List<@Nullable Shard<E>> byIndex;
    private final Activity activity;

    OwnShards(Plan<E> plan, List<Shard<E>> own, int shards, Activity activity) {
        this.plan = plan;
        this.all = own;
        this.byIndex = new ArrayList<>(Collections.nCopies(shards, null));
        own.forEach(shard -> byIndex.set(shard.index(), shard));
        this.activity = activity;
    }

    List<Shard<E>> all() {
        return all;
    }

    Shard<E> of(Item<E> item) {
        return requireNonNull(byIndex.get(item.shard()));
    }

    /** Null for another writer's. */
    @Nullable
    Shard<E> at(int index) {
        return byIndex.get(index);
    }

    /** Null for another writer's key. */
    @Nullable
    Shard<E> owning(String key) {
        return at(Keys.shardOf(key, byIndex.size()));
    }

    boolean holdsDecisions(int input) {
        return plan.inputs().get(input).decided();
    }

    /** The record's items for these shards. */
    List<Item<E>> read(SourceRecord record, long now, boolean foreignKeys) {
        return own(readForAll(record, now, foreignKeys));
    }

    List<Item<E>> own(List<Item<E>> items) {
        items.removeIf(item -> at(item.shard()) == null);
        return items;
    }

    /** The letter's items for the shards of every writer. */
    List<Item<E>> readForAll(Letter letter, List<TopicPosition> inputs, long now) {
        SourceRecord record = letter.source();
        if (record.partition() == Letter.NO_PARTITION) {
            return new ArrayList<>(List.of(new Item.Rejection<>(record, 0, letter.reason())));
        }
        List<PartitionPosition> partitions = inputs.get(record.input()).partitions();
        return readForAll(
                record,
                now,
                record.partition() < partitions.size()
                        && partitions.get(record.partition()).foreignKeys());
    }

    private List<Item<E>> readForAll(SourceRecord record, long now, boolean foreignKeys) {
        activity.begin(record);
        var items = new ArrayList<Item<E>>(1);
        plan.inputs()
                .get(record.input())
                .read(record, new EventReader.Reading(byIndex.size(), now, foreignKeys), items);
        return items;
    }
}
