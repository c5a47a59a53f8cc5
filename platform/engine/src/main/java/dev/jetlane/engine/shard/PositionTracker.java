package dev.jetlane.engine.shard;

import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.stored.PartitionPosition;
import dev.jetlane.engine.stored.TopicPosition;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How far one writer has come in each partition, from the items that it has had and the marks that hold. */
final class PositionTracker {
    private final int writer;
    private final List<TopicPosition> start;
    private final Tracked[][] partitions;
    private final List<Mark> waiting = new ArrayList<>();
    private boolean moved;

    private static final class Tracked {
        PartitionPosition marked;
        long next;
        long received;
        long end;

        Tracked(PartitionPosition start) {
            marked = start;
            next = start.next();
        }
    }

    PositionTracker(int writer, List<TopicPosition> start) {
        this.writer = writer;
        this.start = start;
        this.partitions = start.stream()
                .map(input -> input.partitions().stream().map(Tracked::new).toArray(Tracked[]::new))
                .toArray(Tracked[][]::new);
    }

    void received(SourceRecord record) {
        Tracked partition = partitions[record.input()][record.partition()];
        partition.received++;
        partition.next = record.offset() + 1;
        moved = true;
    }

    void add(Mark mark) {
        Tracked partition = partitions[mark.input()][mark.partition()];
        partition.end = Math.max(partition.end, mark.end());
        waiting.add(mark);
    }

    /** Takes the marks that hold by now. One may let another hold. */
    void settle() {
        for (int before = -1; before != waiting.size(); ) {
            before = waiting.size();
            var still = new ArrayList<Mark>();
            for (Mark mark : waiting) {
                if (!take(mark)) {
                    still.add(mark);
                }
            }
            waiting.clear();
            waiting.addAll(still);
        }
    }

    private boolean take(Mark mark) {
        Tracked partition = partitions[mark.input()][mark.partition()];
        if (partition.next < mark.after()
                || (writer < mark.sent().length && partition.received < mark.sent()[writer])) {
            return false;
        }
        PartitionPosition further = partition.marked.furthest(mark.position());
        moved |= !further.equals(partition.marked);
        partition.marked = further;
        partition.next = Math.max(partition.next, further.next());
        return true;
    }

    List<TopicPosition> positions() {
        return IntStream.range(0, partitions.length)
                .mapToObj(input -> start.get(input)
                        .with(Stream.of(partitions[input])
                                .map(partition -> partition.marked.furthest(PartitionPosition.at(partition.next)))
                                .toList()))
                .toList();
    }

    /** How many offsets the readers have seen beyond these positions. */
    long lag() {
        long lag = 0;
        for (Tracked[] input : partitions) {
            for (Tracked partition : input) {
                lag += Math.max(0, partition.end - partition.next);
            }
        }
        return lag;
    }

    boolean hasMoved() {
        return moved;
    }

    void staged() {
        moved = false;
    }
}
