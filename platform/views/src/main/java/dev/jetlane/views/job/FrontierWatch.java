package dev.jetlane.views.job;

import static java.util.Objects.requireNonNull;

import dev.jetlane.engine.operator.Frontier;
import dev.jetlane.engine.shard.ShardGroup;
import dev.jetlane.engine.stored.PartitionPosition;
import dev.jetlane.engine.stored.TopicPosition;
import dev.jetlane.engine.time.ReadThroughTracker;
import dev.jetlane.engine.time.WatermarkTracker;
import dev.jetlane.state.BrokerUnavailable;
import dev.jetlane.state.Topics;
import dev.jetlane.views.exchange.ViewExchange;
import dev.jetlane.views.layout.PublishingRole;
import dev.jetlane.views.layout.ViewLayout;
import dev.jetlane.views.letters.LetterIndex;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Tells a writer's shards how far time has come, while any of them waits for that. It asks the broker without waiting. */
final class FrontierWatch {
    private static final long ROUND_MILLIS = 100;
    private static final long ANSWER_MILLIS = 5;
    private static final long LETTERS_MILLIS = Duration.ofMinutes(10).toMillis();

    private final ViewLayout layout;
    private final Topics topics;
    private final ShardGroup<?> group;
    private final LetterIndex letters;
    private final @Nullable ViewExchange leader;
    private final WatermarkTracker watermark = new WatermarkTracker();
    private final ReadThroughTracker readThrough = new ReadThroughTracker();
    private @Nullable Round asking;
    private long through = Long.MIN_VALUE;
    private long sought = Long.MIN_VALUE;
    private long askedAt;
    private long oldestLetter = Long.MIN_VALUE;
    private long lettersAskedAt;

    private record Round(
            List<PartitionPosition> positions, Future<Map<TopicPartition, Long>> ends, long tick, long time) {}

    FrontierWatch(WriterSeat seat, ShardGroup<?> group) {
        this.layout = seat.layout();
        this.topics = seat.broker().topics();
        this.group = group;
        PublishingRole.Leader follows = layout.role().follows();
        this.leader = follows == null ? null : new ViewExchange(seat.member(), follows.id());
        this.letters = new LetterIndex(seat.broker(), seat.letterTopic());
    }

    /** Whether all that the inputs held at some moment of this run has been applied. */
    boolean hasCaughtUp() {
        return through != Long.MIN_VALUE;
    }

    /** See {@link Frontier#readThrough}. */
    long readThrough() {
        return through;
    }

    /** Goes on asking until all is read through this moment, whether or not a shard waits for that. */
    void seek(long moment) {
        sought = moment;
    }

    /** Returns in how many milliseconds it should be called again. */
    long advance(long tick) {
        if (asking != null) {
            if (!asking.ends().isDone()) {
                return Math.max(ANSWER_MILLIS, Math.min(ROUND_MILLIS, tick - askedAt));
            }
            finish(asking);
            asking = null;
        }
        if (askedAt != 0 && tick - askedAt < ROUND_MILLIS) {
            return askedAt + ROUND_MILLIS - tick;
        }
        long now = System.currentTimeMillis();
        long until = through < sought || (group.decidesCommands() && !hasCaughtUp()) ? now : group.waitsUntil();
        if (until > now) {
            return until - now;
        }
        askedAt = tick;
        // Open transactions count, so that a partition which one of them holds up is not taken for idle.
        asking = new Round(positions(), topics.askWrittenEnds(layout.partitions()), tick, now);
        return ANSWER_MILLIS;
    }

    private List<PartitionPosition> positions() {
        List<TopicPosition> inputs = group.positions();
        return IntStream.range(0, inputs.size())
                .boxed()
                .flatMap(input -> inputs.get(input).partitions().stream()
                        .limit(layout.sources().get(input).partitions()))
                .toList();
    }

    /** A version that follows another fires no timer that the other may have yet to emit for. */
    private long timersUpTo() {
        if (leader == null) {
            return Long.MAX_VALUE;
        }
        return leader.report()
                .checkpoint()
                .map(checkpoint -> checkpoint.shards().stream()
                                .mapToLong(shard -> shard.summary().nextTimer())
                                .min()
                                .orElseThrow()
                        - 1)
                .orElse(Long.MIN_VALUE);
    }

    private void finish(Round round) {
        try {
            Map<TopicPartition, Long> answer = topics.await(round.ends());
            List<Long> ends = layout.partitions().stream()
                    .map(partition -> requireNonNull(answer.get(partition)))
                    .toList();
            if (lettersAskedAt == 0 || round.tick() - lettersAskedAt > LETTERS_MILLIS) {
                oldestLetter = letters.oldest(group.letterCursor());
                lettersAskedAt = round.tick();
            }
            // The ends were as they are now at some moment after the asking, so that is the time that they vouch for.
            through = readThrough.round(positions(), ends, round.time());
            group.advance(new Frontier(
                    watermark.round(round.positions(), ends, round.tick(), round.time()),
                    through,
                    oldestLetter,
                    timersUpTo()));
        } catch (BrokerUnavailable | KafkaException e) {
            // Time stands still until the broker answers again.
        }
    }
}
