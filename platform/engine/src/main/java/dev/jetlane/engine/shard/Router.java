package dev.jetlane.engine.shard;

import dev.jetlane.engine.event.Activity;
import dev.jetlane.engine.event.EventReader;
import dev.jetlane.engine.event.Item;
import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.plan.Plan;
import dev.jetlane.engine.stored.PartitionPosition;
import dev.jetlane.engine.stored.RecordDigest;
import dev.jetlane.engine.stored.ShardProgress;
import dev.jetlane.engine.stored.TopicPosition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the records of some partitions of one input, and counts the items that it gives to each writer. One thread. */
public final class Router<E> {
    private final EventReader<E> reader;
    private final int input;
    private final TopicPosition start;
    private final int[] writerOfShard;
    private final int writers;
    private final Activity activity;
    private final Map<Integer, Routed> partitions = new HashMap<>();
    private @Nullable Routed current;

    private static final class Routed {
        final int partition;
        final long[] sent;
        long newest;
        boolean foreignKeys;

        @Nullable
        SourceRecord unmarked;

        Routed(int partition, PartitionPosition start, int writers) {
            this.partition = partition;
            this.sent = new long[writers];
            this.newest = start.newest();
            this.foreignKeys = start.foreignKeys();
        }
    }

    public Router(Plan<E> plan, int input, ShardProgress start, int[] writerOfShard, Activity activity) {
        this.reader = plan.inputs().get(input).reader();
        this.input = input;
        this.start = start.inputs().get(input);
        this.writerOfShard = writerOfShard;
        this.writers = IntStream.of(writerOfShard).max().orElseThrow() + 1;
        this.activity = activity;
    }

    /** Takes each partition's records in order. The item must reach its shard's writer, in that order too. */
    public Item<E> read(SourceRecord record, long now) {
        Routed routed = current;
        if (routed == null || routed.partition != record.partition()) {
            routed = partitions.computeIfAbsent(
                    record.partition(),
                    fresh -> new Routed(fresh, start.partitions().get(fresh), writers));
            current = routed;
        }
        activity.begin(record);
        Item<E> item = reader.read(record, writerOfShard.length, now, routed.foreignKeys);
        if (item instanceof Item.Event<E> event) {
            routed.newest = Math.max(routed.newest, event.time());
            routed.foreignKeys = routed.foreignKeys || reader.hasForeignKey(event);
        }
        routed.sent[writerOfShard[item.shard()]]++;
        routed.unmarked = record;
        return item;
    }

    /** A mark for each partition that has moved since the last call. Every writer must get them, in any order. */
    public List<Mark> marks() {
        activity.end();
        var marks = new ArrayList<Mark>();
        for (Routed routed : partitions.values()) {
            SourceRecord last = routed.unmarked;
            if (last != null) {
                var digest = RecordDigest.of(last.offset(), last.timestamp(), last.key(), last.value());
                var position = new PartitionPosition(last.offset() + 1, routed.newest, digest, routed.foreignKeys);
                marks.add(new Mark(input, routed.partition, 0, routed.sent.clone(), position, 0));
                routed.unmarked = null;
            }
        }
        return marks;
    }
}
