package dev.jetlane.messaging.webhook;

import static java.util.Objects.requireNonNull;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.pipeline.Pipeline;
import dev.jetlane.messaging.client.Message;
import dev.jetlane.messaging.client.SubscriptionCall;
import dev.jetlane.messaging.client.SubscriptionCall.Demand;
import dev.jetlane.messaging.client.SubscriptionCall.Settlement;
import dev.jetlane.messaging.client.SubscriptionChannel;
import dev.jetlane.messaging.subscription.HttpTarget;
import dev.jetlane.messaging.subscription.OwnerLine;
import dev.jetlane.messaging.subscription.Subscription;
import dev.jetlane.messaging.subscription.SubscriptionJob;
import dev.jetlane.state.Broker;
import dev.jetlane.threads.Daemons;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A webhook's only consumer, which lives and ends with its subscription's job. It receives as many messages as it has
 * free places, and the subscription gives it one of a key at a time. No thread waits for the receiver.
 */
public final class WebhookSender {
    private static final Logger LOG = LoggerFactory.getLogger(WebhookSender.class);
    private static final Duration LOG_INTERVAL = Duration.ofMinutes(1);
    private static final Executor AFTER_A_SECOND = CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS);

    private final String id = "sender-" + UUID.randomUUID().toString().substring(0, 8);
    private final String name;
    private final OwnerLine line;
    private final WebhookRequests requests;
    private final WebhookPoster poster;
    private final Semaphore places;
    private final AtomicLong pausedUntil = new AtomicLong(System.nanoTime());
    private final AtomicLong quietUntil = new AtomicLong(System.nanoTime());
    private volatile boolean stopped;

    private WebhookSender(HazelcastInstance member, Subscription webhook) {
        HttpTarget target = requireNonNull(webhook.webhook());
        var signer = new WebhookSigner(Broker.of(member).secret(), webhook);
        this.name = webhook.name();
        this.requests = new WebhookRequests(webhook, signer);
        this.poster = new WebhookPoster(target.timeout(), signer::withoutSecrets);
        this.places = new Semaphore(target.concurrency());
        this.line = new OwnerLine(member, webhook);
    }

    /** The job of a subscription, with a sender where it is a webhook's. */
    public static Pipeline pipeline(Subscription subscription) {
        return subscription.webhook() == null
                ? SubscriptionJob.pipeline(subscription)
                : SubscriptionJob.pipeline(subscription, member -> new WebhookSender(member, subscription).start());
    }

    /** Long enough for the open requests to ask for a pause, for that pause, and for a request after it. */
    static Duration leaseFor(HttpTarget target) {
        return target.timeout().plus(WebhookPoster.LONGEST_PAUSE).multipliedBy(2);
    }

    private Runnable start() {
        Thread thread = Daemons.named("jetlane-webhook-" + name).newThread(this::run);
        thread.start();
        return () -> {
            stopped = true;
            thread.interrupt();
            line.close();
        };
    }

    private void run() {
        try {
            dismissEarlierSenders();
            while (!stopped) {
                places.acquire();
                int free = 1 + places.drainPermits();
                var call = SubscriptionCall.receive(id, new Demand(free, SubscriptionCall.MAX_WAIT_MILLIS, false));
                List<Message> messages = await(() -> line.send(call)).messages();
                places.release(free - messages.size());
                messages.forEach(this::deliver);
            }
        } catch (InterruptedException | RuntimeException e) {
            if (!stopped) {
                LOG.error("Webhook {} has stopped sending", name, e);
            }
        } finally {
            poster.close();
        }
    }

    /** What they held comes back at once and at no cost in attempts, rather than when its leases end. */
    private void dismissEarlierSenders() {
        for (String earlier : await(line::consumers)) {
            await(() -> line.send(SubscriptionCall.leave(earlier, Settlement.NONE)));
        }
    }

    private void deliver(Message message) {
        for (long left; (left = pausedUntil.get() - System.nanoTime()) > 0; ) {
            Waiting.pause(Duration.ofNanos(left).plusMillis(1));
        }
        var unused = CompletableFuture.completedFuture(message)
                .thenCompose(same -> poster.post(requests.of(same, Instant.now())))
                .exceptionally(failure -> new WebhookPoster.Outcome(
                        "The record could not be sent: " + failure.getMessage(), false, Duration.ZERO))
                .thenAccept(outcome -> settle(message, outcome));
    }

    private void settle(Message message, WebhookPoster.Outcome outcome) {
        String failure = outcome.failure();
        if (stopped) {
            return;
        }
        if (failure != null) {
            long until = System.nanoTime() + outcome.pause().toNanos();
            pausedUntil.updateAndGet(before -> until - before > 0 ? until : before);
            warn(failure);
        }
        List<String> ids = List.of(message.id());
        var call = SubscriptionCall.settle(failure == null ? Settlement.acks(ids) : Settlement.nacks(ids, failure));
        // Else a receiver that is down would be tried for thousands of keys a second, each with a commit.
        Executor freeing = outcome.receiverDown() ? AFTER_A_SECOND : Runnable::run;
        var unused = untilAnswered(() -> line.send(call)).thenRunAsync(places::release, freeing);
    }

    private void warn(String failure) {
        long now = System.nanoTime();
        long until = quietUntil.get();
        if (now - until >= 0 && quietUntil.compareAndSet(until, now + LOG_INTERVAL.toNanos())) {
            LOG.warn("A request of webhook {} failed. {}", name, failure);
        }
    }

    private <T> T await(Supplier<CompletableFuture<T>> call) {
        return SubscriptionChannel.await(untilAnswered(call));
    }

    /** The owner is away while the broker or the topic is, for however long. Sending a call again is safe. */
    private <T> CompletableFuture<T> untilAnswered(Supplier<CompletableFuture<T>> call) {
        return call.get()
                .exceptionallyCompose(failure -> stopped
                        ? CompletableFuture.failedFuture(failure)
                        : CompletableFuture.completedFuture(call)
                                .thenComposeAsync(this::untilAnswered, AFTER_A_SECOND));
    }
}
