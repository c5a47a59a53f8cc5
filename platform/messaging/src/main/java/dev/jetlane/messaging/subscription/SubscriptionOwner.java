package dev.jetlane.messaging.subscription;

import static java.util.Objects.requireNonNull;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.messaging.ledger.DeliveryRules;
import dev.jetlane.messaging.ledger.Ledger;
import dev.jetlane.messaging.ledger.LedgerCheckpoint;
import dev.jetlane.state.Broker;
import dev.jetlane.state.ShardLog;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.state.Topics;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one subscription's ledger. Each round takes all waiting requests, commits what they changed in one transaction,
 * and only then answers. An owner that has been replaced cannot commit, so it can deliver nothing.
 */
final class SubscriptionOwner implements SubscriptionWork {
    private static final Logger LOG = LoggerFactory.getLogger(SubscriptionOwner.class);
    private static final int MAX_RECORDS = 20_000;

    private static final long MAX_BYTES = 16 << 20;

    /** Compaction can leave last offsets that no fetch returns, so the backlog may never seem read. */
    private static final long LONGEST_WARM_UP_MILLIS = 5_000;

    private final HazelcastInstance member;
    private final TopicInfo topic;
    private final Subscription subscription;
    private final ShardLog log;
    private final SubscriptionState restored;
    private final Ledger<OwnerRequest.Address> ledger;
    private final DeadLetterList deadLetters;
    private final RecordFetcher fetcher;
    private final TopicWatcher watcher;
    private final Deque<Runnable> closers;
    private @Nullable RequestInbox inbox;
    private final long startedAt = now();
    private Map<Integer, Landmarks.RecordMark> storedMarks;
    private Map.@Nullable Entry<OwnerRequest.Address, OwnerResponse.Report> lastEmptying;
    private DeliveryOutcomes outcomes;
    private long missedWhenLogged;
    private boolean outdated;

    private SubscriptionOwner(
            HazelcastInstance member,
            Subscription subscription,
            TopicInfo topic,
            ShardLog log,
            SubscriptionState restored,
            Resumption resumption,
            Deque<Runnable> closers) {
        Broker broker = Broker.of(member);
        this.member = member;
        this.subscription = subscription;
        this.topic = topic;
        this.closers = closers;
        this.log = log;
        this.restored = restored;
        this.outcomes = Objects.requireNonNullElse(restored.outcomes(), DeliveryOutcomes.NONE);
        Landmarks landmarks = Landmarks.NONE;
        if (resumption instanceof Resumption.Continues continues) {
            this.ledger = ledger(subscription, topic, restored.checkpoint().within(topic.partitions()));
            continues.cuts().forEach(this::cut);
            landmarks = continues.landmarks();
        } else {
            LOG.warn(
                    "Topic {} has been made again; {} reads it from its beginning",
                    topic.name(),
                    subscription.jobName());
            this.ledger = ledger(subscription, topic, restored.checkpoint().rewoundTo(Map.of()));
        }
        boolean newId = !restored.topicId().equals(topic.id());
        if (newId || !landmarks.equals(restored.landmarks())) {
            ledger.requestCheckpoint();
        }
        this.storedMarks = landmarks.records();
        this.deadLetters = new DeadLetterList(
                broker, subscription, ledger, restored, newId && resumption instanceof Resumption.Continues);
        this.fetcher = new RecordFetcher(broker, subscription, topic, ledger, landmarks, deadLetters::isDiscarded);
        closers.push(fetcher::close);
        this.watcher = new TopicWatcher(broker, subscription, topic, landmarks);
        closers.push(watcher::close);
    }

    /** Fences the earlier owner, reads its checkpoint, and checks that against the topic. */
    static SubscriptionWork claim(HazelcastInstance member, Subscription subscription, TopicInfo topic) {
        Broker broker = Broker.of(member);
        String stateTopic = subscription.stateTopic(broker.namespace());
        broker.topics().ensure(stateTopic, 1, SubscriptionState.topicSettings());
        ShardLog log = ShardLog.claim(broker, stateTopic, 0);
        var closers = new ArrayDeque<Runnable>(List.of(log::close));
        try {
            SubscriptionState state = SubscriptionState.restore(log, subscription.origin());
            if (state.landmarks() == null) {
                String setting = "delete.retention.ms";
                broker.topics().tryConfigure(stateTopic, setting, requireNonNull(Topics.COMPACTED.get(setting)));
            }
            Resumption resumption = PositionCheck.of(
                    broker,
                    topic,
                    state.topicId(),
                    state.checkpoint().frontiers(),
                    Objects.requireNonNullElse(state.landmarks(), Landmarks.NONE));
            if (resumption instanceof Resumption.Undecided) {
                log.close();
                return new HaltedSubscription(member, subscription);
            }
            return new SubscriptionOwner(member, subscription, topic, log, state, resumption, closers);
        } catch (RuntimeException e) {
            closers.forEach(Runnable::run);
            throw e;
        }
    }

    private void cut(int partition, long offset) {
        LOG.warn(
                "Partition {} of {} lost its records from offset {} on; {} reads on from there",
                partition,
                topic.name(),
                offset,
                subscription.jobName());
        ledger.cutAt(partition, offset);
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

        for (int partition = 0; partition < topic.partitions(); partition++) {
            ledger.follow(partition, 0);
        }
        ledger.follow(Ledger.REPLAYS, subscription.firstDeadLetter());
        return ledger;
    }

    @Override
    public int work(Duration stretch) {
        int delivered = 0;
        try {
            for (long end = now() + stretch.toMillis(); now() < end; ) {
                if (inbox == null) {
                    warmUp();
                } else {
                    long wait = Math.max(0, Math.min(ledger.nextDeadline(), end) - now());
                    delivered += round(
                            inbox,
                            inbox.await(
                                    Duration.ofMillis(wait),
                                    patience -> fetcher.read(patience, SubscriptionOwner::now)));
                }
            }
            if (inbox != null) {
                compareWithWatcher();
            }
        } catch (PositionOutdated e) {
            LOG.info("Checking the position of {}: {}", subscription.jobName(), e.getMessage());
            outdated = true;
        }
        return delivered;
    }

    private void compareWithWatcher() {
        watcher.starts().forEach((partition, start) -> ledger.skipTo(partition.partition(), start));
        watcher.takeDeadLetterSight().ifPresent(deadLetters::refreshUnlessItFits);
        watcher.reached(ledger.floors(), fetcher.landmarks());
        if (ledger.missed() > missedWhenLogged) {
            LOG.warn(
                    "Retention removed {} offsets of {} that {} had not finished",
                    ledger.missed() - missedWhenLogged,
                    topic.name(),
                    subscription.jobName());
            missedWhenLogged = ledger.missed();
        }
    }

    /** Takes requests only once the backlog is in the buffer, so that a call that does not wait still finds it. */
    private void warmUp() {
        boolean wantsMore = fetcher.read(Duration.ofMillis(10), SubscriptionOwner::now);
        boolean enough = unread() == 0 || ledger.recordsInMemory() >= MAX_RECORDS / 2;
        if (ledger.isRestored() && (!wantsMore || enough || now() - startedAt > LONGEST_WARM_UP_MILLIS)) {
            inbox = new RequestInbox(member, subscription, fetcher::wake);
            closers.push(inbox::close);
        }
    }

    private int round(RequestInbox line, Collection<OwnerRequest> requests) {
        var reports = new HashMap<OwnerRequest.Address, OwnerResponse.Report>();
        for (OwnerRequest request : requests) {
            if (request.call() != null) {
                ledger.handle(request.call(), request.address(), now());
                outcomes = outcomes.after(ledger.takeSettled(), Instant.ofEpochMilli(System.currentTimeMillis()));
            } else {
                reports.put(
                        request.address(),
                        request.kind() == OwnerRequest.Kind.REPORT
                                ? report(deadLetters.count(), fetcher.problem())
                                : emptyDeadLetters(request));
            }
        }
        if (!watcher.confirmedMarks().equals(storedMarks)) {
            storedMarks = watcher.confirmedMarks();
            ledger.requestCheckpoint();
        }
        Ledger.Step<OwnerRequest.Address> step = ledger.advance(now());
        commit(step);
        reports.forEach((address, report) -> line.respond(address, null, report));
        step.replies().forEach(reply -> line.respond(reply.caller(), reply.answer(), null));
        return ledger.takeDelivered();
    }

    /** A repeat of the request must not take the letters that have come since. */
    private OwnerResponse.Report emptyDeadLetters(OwnerRequest request) {
        if (lastEmptying == null || !lastEmptying.getKey().equals(request.address())) {
            long letters = deadLetters.empty(request.kind() == OwnerRequest.Kind.DISCARD);
            lastEmptying = Map.entry(request.address(), report(letters, null));
        }
        return lastEmptying.getValue();
    }

    private void commit(Ledger.Step<?> step) {
        deadLetters.add(step.deadLetters(), log);
        LedgerCheckpoint checkpoint = step.checkpoint();
        if (checkpoint != null) {
            var landmarks = new Landmarks(storedMarks, fetcher.landmarks().positions());
            new SubscriptionState(
                            restored.origin(),
                            topic.id(),
                            checkpoint,
                            deadLetters.count(),
                            missed(),
                            landmarks,
                            deadLetters.toStored(),
                            outcomes)
                    .writeTo(log);
            log.commit();
        }
    }

    private OwnerResponse.Report report(long letters, @Nullable String problem) {
        return new OwnerResponse.Report(
                ledger.progress(), unread(), letters, ledger.replayedUpTo(), missed(), outcomes, problem);
    }

    private long unread() {
        return watcher.ends().entrySet().stream()
                .mapToLong(end -> Math.max(
                        0, end.getValue() - ledger.frontier(end.getKey().partition())))
                .sum();
    }

    private long missed() {
        return restored.missed() + ledger.missed();
    }

    @Override
    public boolean isOutdated() {
        return outdated || watcher.isOutdated();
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
