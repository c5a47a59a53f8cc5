package dev.jetlane.messaging.client;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * A consumer that hands messages to a handler, one at a time. A second thread fetches ahead, reports outcomes and
 * renews leases, so the handler does not wait for the network. It outlasts outages of gateway, cluster and broker. For
 * more throughput, start more workers.
 */
public final class Worker implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Worker.class.getName());
    private static final Duration RETRY_PAUSE = Duration.ofMillis(500);
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(30);

    private final SubscriptionChannel channel;
    private final String id;
    private final MessageHandler handler;
    private final PrefetchBuffer buffer = new PrefetchBuffer();
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final Thread handling;
    private final Thread fetching;

    private Worker(SubscriptionChannel channel, String id, MessageHandler handler) {
        this.channel = channel;
        this.id = SubscriptionCall.requireConsumerId(id);
        this.handler = handler;
        this.handling = new Thread(this::handleAll, "jetlane-worker-" + id);
        this.fetching = new Thread(this::fetchAll, "jetlane-fetcher-" + id);
    }

    /** A worker never takes over an earlier one's id, since it could not keep order with messages that it never saw. */
    static Worker start(SubscriptionChannel channel, String name, MessageHandler handler) {
        String id = name + "-" + UUID.randomUUID().toString().substring(0, 8);
        var worker = new Worker(channel, id, handler);
        worker.handling.start();
        worker.fetching.start();
        return worker;
    }

    private void handleAll() {
        for (Message message = buffer.next(); message != null; message = buffer.next()) {
            try {
                handler.handle(message);
                buffer.succeeded();
            } catch (Throwable failure) {
                LOG.log(
                        Level.WARNING,
                        "Attempt %d at partition %d, offset %d failed"
                                .formatted(message.attempt(), message.partition(), message.offset()),
                        failure);
                buffer.failed(failure.toString());
            }
        }
    }

    private void fetchAll() {
        SubscriptionCall call;
        do {
            call = buffer.nextCall(id);
            exchange(call);
        } while (!call.leave());
    }

    /** Repeats the very same call, which is safe, so that what a lost answer held is not stranded until its lease ends. */
    private void exchange(SubscriptionCall call) {
        String lastProblem = null;
        do {
            long sent = System.nanoTime();
            try {
                buffer.answered(channel.call(call), sent);
                return;
            } catch (RuntimeException e) {
                if (!Objects.equals(lastProblem, e.getMessage())) {
                    lastProblem = e.getMessage();
                    LOG.log(Level.WARNING, "Consumer %s is waiting: %s".formatted(id, lastProblem));
                }
            }
        } while (!stopsWithin(RETRY_PAUSE));
        buffer.unanswered(call);
    }

    private boolean stopsWithin(Duration pause) {
        try {
            return stopping.await(pause.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            return true;
        }
    }

    /** Starts no further message, without waiting. A handler may call it. */
    public void stop() {
        buffer.stop();
        stopping.countDown();
    }

    /**
     * Lets the handler finish its message, for up to 30 seconds, and then leaves. What was fetched ahead goes to other
     * consumers and loses no attempt.
     */
    @Override
    public void close() {
        stop();
        try {
            handling.join(CLOSE_PATIENCE.toMillis());
            if (handling.isAlive()) {
                buffer.failed("The handler was still busy when its worker was closed");
                handling.interrupt();
            }
            fetching.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
