package dev.jetlane.messaging.subscription;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.messaging.ledger.Checkpoint;
import dev.jetlane.messaging.ledger.Item;
import dev.jetlane.messaging.ledger.Ledger;
import dev.jetlane.messaging.ledger.Rules;
import dev.jetlane.state.Broker;
import dev.jetlane.state.DeadLetter;
import dev.jetlane.state.ShardLog;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.state.Topics;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Runs one subscription's ledger. Each round takes all waiting requests, commits what they changed in one transaction,
 * and only then answers. An owner that has been replaced cannot commit, so it can deliver nothing.
 */
final class Owner implements AutoCloseable {
    private static final int MAX_RECORDS = 20_000;

    private static final long MAX_BYTES = 16 << 20;
    /** Jet can cancel the job only between two stretches of work. */
    private static final long STRETCH_MILLIS = 250;

    private final HazelcastInstance member;
    private final Broker broker;
    private final Subscription subscription;
    private final ShardLog log;
    private final Saved restored;
    private final Ledger<Request.Address> ledger;
    private final Feed feed;
    private final Upkeep upkeep;
    private final Deque<Runnable> closers;
    private @Nullable Inbox inbox;
    private long deadLetters;
    private boolean hasDeadLetterTopic;

    private Owner(HazelcastInstance member, Subscription subscription, TopicInfo topic, Deque<Runnable> closers) {
        this.member = member;
        this.broker = Broker.of(member);
        this.subscription = subscription;
        this.closers = closers;
        String stateTopic = subscription.stateTopic(broker.namespace());
        broker.topics().ensure(stateTopic, 1, Saved.topicSettings());
        this.log = ShardLog.claim(broker, stateTopic, 0);
        closers.push(log::close);
        this.restored = Saved.restore(log, subscription, topic);
        this.deadLetters = restored.deadLetters();
        this.ledger = ledger(subscription, topic, restored.checkpoint());
        this.feed = new Feed(broker, subscription, topic, ledger);
        closers.push(feed::close);
        this.upkeep = new Upkeep(broker, subscription, topic);
        closers.push(upkeep::close);
    }

    /** Fences the earlier owner, and reads its checkpoint. */
    static Owner claim(HazelcastInstance member, Subscription subscription, TopicInfo topic) {
        var closers = new ArrayDeque<Runnable>();
        try {
            return new Owner(member, subscription, topic, closers);
        } catch (RuntimeException e) {
            closers.forEach(Runnable::run);
            throw e;
        }
    }

    private static Ledger<Request.Address> ledger(Subscription subscription, TopicInfo topic, Checkpoint checkpoint) {
        var rules = new Rules(
                subscription.mode(),
                subscription.lease().toMillis(),
                subscription.maxAttempts(),
                subscription.backoff().toMillis(),
                MAX_RECORDS,
                MAX_BYTES);
        var ledger = new Ledger<Request.Address>(rules, checkpoint, now());
        Subscription.Origin origin = subscription.origin();
        Map<Integer, Long> starts = origin.topicId().equals(topic.id()) ? origin.offsets() : Map.of();
        for (int partition = 0; partition < topic.partitions(); partition++) {
            ledger.follow(partition, starts.getOrDefault(partition, 0L));
        }
        ledger.follow(Ledger.REPLAYS, subscription.firstDeadLetter());
        return ledger;
    }

    /** Works for a moment, and says how many messages it delivered. */
    int work() {
        int delivered = 0;
        for (long end = now() + STRETCH_MILLIS; now() < end; ) {
            if (inbox == null) {
                warmUp();
            } else {
                long wait = Math.max(0, Math.min(ledger.nextDeadline(), end) - now());
                delivered += round(inbox, inbox.await(Duration.ofMillis(wait), Owner::now));
            }
        }
        if (inbox != null) {
            upkeep.reached(ledger.floors());
        }
        return delivered;
    }

    /** Takes requests only once the backlog is in the window, so that a call that does not wait still finds it. */
    private void warmUp() {
        boolean wantsMore = feed.read(Duration.ofMillis(10), Owner::now);
        if (ledger.isRestored() && (!wantsMore || unread() == 0 || ledger.recordsInMemory() >= MAX_RECORDS / 2)) {
            inbox = new Inbox(member, subscription, feed);
            closers.push(inbox::close);
        }
    }

    private int round(Inbox line, Collection<Request> requests) {
        var reports = new HashMap<Request.Address, Response.Report>();
        for (Request request : requests) {
            if (request.call() != null) {
                ledger.handle(request.call(), request.address(), now());
            } else {
                reports.put(request.address(), report());
                if (request.kind() == Request.Kind.REPLAY && deadLetters > 0) {
                    ledger.replayUpTo(endOf(broker, subscription.deadLetters(broker.namespace())));
                    deadLetters = 0;
                }
            }
        }
        Ledger.Step<Request.Address> step = ledger.advance(now());
        commit(step);
        reports.forEach((address, report) -> line.respond(address, null, report));
        step.replies().forEach(reply -> line.respond(reply.caller(), reply.answer(), null));
        return step.replies().stream()
                .mapToInt(reply -> reply.answer().messages().size())
                .sum();
    }

    private void commit(Ledger.Step<?> step) {
        step.deadLetters().forEach(this::bury);
        Checkpoint checkpoint = step.checkpoint();
        if (checkpoint != null) {
            new Saved(restored.origin(), restored.topicId(), checkpoint, deadLetters, missed()).writeTo(log);
            log.commit();
        }
    }

    private void bury(Ledger.Failed failed) {
        String topic = subscription.deadLetters(broker.namespace()).topic();
        if (!hasDeadLetterTopic) {
            DeadLetter.ensureTopic(broker, topic);
            hasDeadLetterTopic = true;
        }
        Item item = failed.item();
        var letter = new DeadLetter(
                subscription.qualifiedName(),
                subscription.topic(),
                item.partition(),
                item.offset(),
                item.timestamp(),
                item.key(),
                item.value(),
                failed.reason());
        log.send(letter.toRecord(topic));
        deadLetters++;
    }

    private Response.Report report() {
        return new Response.Report(ledger.progress(), unread(), deadLetters, ledger.replayedUpTo(), missed());
    }

    private long unread() {
        return upkeep.ends().entrySet().stream()
                .mapToLong(end -> Math.max(
                        0, end.getValue() - ledger.frontier(end.getKey().partition())))
                .sum();
    }

    private long missed() {
        return restored.missed() + feed.missed();
    }

    /** Counts a commit whose marker is still on its way, and is 0 for a topic that does not exist. */
    static long endOf(Broker broker, TopicPartition partition) {
        Topics topics = broker.topics();
        return topics.describe(partition.topic()).isEmpty()
                ? 0
                : topics.offsets(List.of(partition), OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED)
                        .getOrDefault(partition, 0L);
    }

    boolean isOutdated() {
        return upkeep.isOutdated();
    }

    /** Milliseconds that never go back, and are above zero. */
    private static long now() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime()) + Long.MAX_VALUE / 2;
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
    }
}
