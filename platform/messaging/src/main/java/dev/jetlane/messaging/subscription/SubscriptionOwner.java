package dev.jetlane.messaging.subscription;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.messaging.ledger.DeliveryRules;
import dev.jetlane.messaging.ledger.Ledger;
import dev.jetlane.messaging.ledger.LedgerCheckpoint;
import dev.jetlane.messaging.ledger.LedgerRecord;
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
final class SubscriptionOwner implements AutoCloseable {
    private static final int MAX_RECORDS = 20_000;

    private static final long MAX_BYTES = 16 << 20;
    /** Jet can cancel the job only between two stretches of work. */
    private static final long STRETCH_MILLIS = 250;

    private final HazelcastInstance member;
    private final Broker broker;
    private final Subscription subscription;
    private final ShardLog log;
    private final SubscriptionState restored;
    private final Ledger<OwnerRequest.Address> ledger;
    private final RecordFetcher fetcher;
    private final TopicWatcher watcher;
    private final Deque<Runnable> closers;
    private @Nullable RequestInbox inbox;
    private long deadLetters;
    private boolean hasDeadLetterTopic;

    private SubscriptionOwner(
            HazelcastInstance member, Subscription subscription, TopicInfo topic, Deque<Runnable> closers) {
        this.member = member;
        this.broker = Broker.of(member);
        this.subscription = subscription;
        this.closers = closers;
        String stateTopic = subscription.stateTopic(broker.namespace());
        broker.topics().ensure(stateTopic, 1, SubscriptionState.topicSettings());
        this.log = ShardLog.claim(broker, stateTopic, 0);
        closers.push(log::close);
        this.restored = SubscriptionState.restore(log, subscription, topic);
        this.deadLetters = restored.deadLetters();
        this.ledger = ledger(subscription, topic, restored.checkpoint());
        this.fetcher = new RecordFetcher(broker, subscription, topic, ledger);
        closers.push(fetcher::close);
        this.watcher = new TopicWatcher(broker, subscription, topic);
        closers.push(watcher::close);
    }

    /** Fences the earlier owner, and reads its checkpoint. */
    static SubscriptionOwner claim(HazelcastInstance member, Subscription subscription, TopicInfo topic) {
        var closers = new ArrayDeque<Runnable>();
        try {
            return new SubscriptionOwner(member, subscription, topic, closers);
        } catch (RuntimeException e) {
            closers.forEach(Runnable::run);
            throw e;
        }
    }

    private static Ledger<OwnerRequest.Address> ledger(
            Subscription subscription, TopicInfo topic, LedgerCheckpoint checkpoint) {
        var rules = new DeliveryRules(
                subscription.mode(),
                subscription.lease().toMillis(),
                subscription.maxAttempts(),
                subscription.backoff().toMillis(),
                MAX_RECORDS,
                MAX_BYTES);
        var ledger = new Ledger<OwnerRequest.Address>(rules, checkpoint, now());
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
                delivered += round(inbox, inbox.await(Duration.ofMillis(wait), SubscriptionOwner::now));
            }
        }
        if (inbox != null) {
            watcher.reached(ledger.floors());
        }
        return delivered;
    }

    /** Takes requests only once the backlog is in the buffer, so that a call that does not wait still finds it. */
    private void warmUp() {
        boolean wantsMore = fetcher.read(Duration.ofMillis(10), SubscriptionOwner::now);
        if (ledger.isRestored() && (!wantsMore || unread() == 0 || ledger.recordsInMemory() >= MAX_RECORDS / 2)) {
            inbox = new RequestInbox(member, subscription, fetcher);
            closers.push(inbox::close);
        }
    }

    private int round(RequestInbox line, Collection<OwnerRequest> requests) {
        var reports = new HashMap<OwnerRequest.Address, OwnerResponse.Report>();
        for (OwnerRequest request : requests) {
            if (request.call() != null) {
                ledger.handle(request.call(), request.address(), now());
            } else {
                reports.put(request.address(), report());
                if (request.kind() == OwnerRequest.Kind.REPLAY && deadLetters > 0) {
                    ledger.replayUpTo(endOf(broker, subscription.deadLetters(broker.namespace())));
                    deadLetters = 0;
                }
            }
        }
        Ledger.Step<OwnerRequest.Address> step = ledger.advance(now());
        commit(step);
        reports.forEach((address, report) -> line.respond(address, null, report));
        step.replies().forEach(reply -> line.respond(reply.caller(), reply.answer(), null));
        return step.replies().stream()
                .mapToInt(reply -> reply.answer().messages().size())
                .sum();
    }

    private void commit(Ledger.Step<?> step) {
        step.deadLetters().forEach(this::bury);
        LedgerCheckpoint checkpoint = step.checkpoint();
        if (checkpoint != null) {
            new SubscriptionState(restored.origin(), restored.topicId(), checkpoint, deadLetters, missed())
                    .writeTo(log);
            log.commit();
        }
    }

    private void bury(Ledger.Failed failed) {
        String topic = subscription.deadLetters(broker.namespace()).topic();
        if (!hasDeadLetterTopic) {
            DeadLetter.ensureTopic(broker, topic);
            hasDeadLetterTopic = true;
        }
        LedgerRecord item = failed.item();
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

    private OwnerResponse.Report report() {
        return new OwnerResponse.Report(ledger.progress(), unread(), deadLetters, ledger.replayedUpTo(), missed());
    }

    private long unread() {
        return watcher.ends().entrySet().stream()
                .mapToLong(end -> Math.max(
                        0, end.getValue() - ledger.frontier(end.getKey().partition())))
                .sum();
    }

    private long missed() {
        return restored.missed() + fetcher.missed();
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
        return watcher.isOutdated();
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
