package dev.jetlane.views;

import static java.util.Objects.requireNonNull;

import dev.jetlane.state.BrokerUnavailable;
import dev.jetlane.state.Topics;
import dev.jetlane.views.fold.Watermark;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Advances the watermarks of one reader's shards. A time is safe for a shard only once the shard has received all that
 * the others had forwarded to it when they reported that time.
 */
final class WindowClock {
    private static final long ROUND_MILLIS = 100;
    private static final int MAX_WAITING = 64;

    private final ViewLayout layout;
    private final Board board;
    private final Topics topics;
    private final List<Shard<?>> shards;
    private final Watermark watermark = new Watermark();
    private final Deque<Step> waiting = new ArrayDeque<>();
    private final Map<Integer, Map<Integer, Long>> reported = new HashMap<>();
    private @Nullable Round asking;
    private long askedAt;

    private record Round(List<Checkpoint> reports, Future<Map<TopicPartition, Long>> ends) {}

    private record Step(long time, List<Checkpoint> reports) {}

    WindowClock(ViewLayout layout, Board board, Topics topics, List<Shard<?>> shards) {
        this.layout = layout;
        this.board = board;
        this.topics = topics;
        this.shards = shards;
    }

    /** Never waits for the broker. */
    void tick(long now) {
        if (asking != null && asking.ends().isDone()) {
            finish(asking, now);
            asking = null;
        }
        if (asking == null && now - askedAt >= ROUND_MILLIS && layout.source().partitions() > 0) {
            askedAt = now;
            asking = ask();
        }
        for (Shard<?> shard : shards) {
            waiting.stream().filter(step -> isSafe(step, shard)).forEach(step -> shard.advance(step.time()));
        }
        // The newest safe step is kept, since a rewind takes a shard's watermark back.
        while (waiting.size() > 1 && shards.stream().allMatch(shard -> isSafe(waiting.getFirst(), shard))) {
            waiting.removeFirst();
        }
    }

    private @Nullable Round ask() {
        for (Shard<?> shard : shards) {
            Map<Integer, Long> positions = Map.copyOf(shard.live().positions);
            if (!positions.equals(reported.put(shard.index(), positions))) {
                board.read(shard.index(), shard.live());
            }
        }
        List<Checkpoint> reports = board.read(layout.shards());
        boolean usable = !reports.isEmpty()
                && reports.stream()
                        .allMatch(
                                report -> report.topicId.equals(layout.source().id()))
                && reports.stream().mapToInt(report -> report.positions.size()).sum()
                        == layout.source().partitions();
        return usable ? new Round(reports, topics.askEnds(layout.source().topicPartitions())) : null;
    }

    private void finish(Round round, long now) {
        Map<TopicPartition, Long> ends;
        try {
            ends = topics.await(round.ends());
        } catch (BrokerUnavailable | KafkaException e) {
            // Time stands still until the broker answers again.
            return;
        }
        var progress = new ArrayList<Watermark.Progress>();
        for (TopicPartition partition : layout.source().topicPartitions()) {
            Checkpoint report = round.reports().get(partition.partition() % layout.shards());
            progress.add(new Watermark.Progress(
                    requireNonNull(report.positions.get(partition.partition())),
                    report.newest.getOrDefault(partition.partition(), Long.MIN_VALUE),
                    requireNonNull(ends.get(partition))));
        }
        if (waiting.size() == MAX_WAITING) {
            waiting.removeLast();
        }
        // The ends were as they are now at some moment after the asking, so that is the time that they vouch for.
        waiting.addLast(new Step(watermark.round(progress, Math.min(askedAt, now)), round.reports()));
    }

    private static boolean isSafe(Step step, Shard<?> shard) {
        Checkpoint live = shard.live();
        for (int sender = 0; sender < step.reports().size(); sender++) {
            if (live.received[sender] < step.reports().get(sender).sent[shard.index()]) {
                return false;
            }
        }
        return live.hasReached(step.reports().get(shard.index()).positions);
    }
}
