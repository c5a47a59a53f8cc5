package dev.jetlane.messaging.client;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * A consumer that asks for messages and settles them itself. It stays a member of the subscription for as long as it
 * calls at least once per lease. Thread-safe. Failures are {@link MessagingException}s.
 *
 * <p>{@link #ack}, {@link #nack} and {@link #extend} return the ids that were stale: their lease had ended, so the call
 * did nothing for them.
 */
public final class MessageConsumer implements AutoCloseable {
    private final SubscriptionChannel channel;
    private final String id;

    MessageConsumer(SubscriptionChannel channel, String id) {
        this.channel = channel;
        this.id = SubscriptionCall.requireConsumerId(id);
    }

    /** Returns up to {@code max} messages as soon as there is one, or none after the wait. */
    public List<Message> receive(int max, Duration wait) {
        return SubscriptionChannel.await(receiveAsync(max, wait, () -> false));
    }

    /** Like {@link #receive}, and gives up within a second of {@code abandoned} turning true. */
    public CompletableFuture<List<Message>> receiveAsync(int max, Duration wait, BooleanSupplier abandoned) {
        if (max < 1 || wait.isNegative()) {
            throw new IllegalArgumentException(
                    "Cannot receive %d messages within %s; ask for 1 or more, and wait 0 or more".formatted(max, wait));
        }
        return poll(max, System.nanoTime() + wait.toNanos(), abandoned);
    }

    private CompletableFuture<List<Message>> poll(int max, long deadline, BooleanSupplier abandoned) {
        long left = Math.max(0, TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime()));
        return channel.send(SubscriptionCall.receive(id, new SubscriptionCall.Demand(max, left, false)))
                .thenCompose(answer -> {
                    boolean over =
                            left <= SubscriptionCall.MAX_WAIT_MILLIS || answer.left() || abandoned.getAsBoolean();
                    return over || !answer.messages().isEmpty()
                            ? CompletableFuture.completedFuture(answer.messages())
                            : poll(max, deadline, abandoned);
                });
    }

    /** Says that the messages are done. When this returns they will not come again, whatever fails later. */
    public List<String> ack(List<String> ids) {
        return settle(SubscriptionCall.Settlement.acks(ids));
    }

    /** Asks for the messages again after the back-off. The reason shows in status and in a dead letter. */
    public List<String> nack(List<String> ids, String reason) {
        return settle(SubscriptionCall.Settlement.nacks(ids, reason));
    }

    /** Starts the messages' leases anew. */
    public List<String> extend(List<String> ids) {
        return settle(SubscriptionCall.Settlement.extensions(ids));
    }

    private List<String> settle(SubscriptionCall.Settlement settlement) {
        return channel.call(SubscriptionCall.settle(settlement)).stale();
    }

    /** Leaves the subscription. Unsettled messages go to other consumers at once, and lose no attempt. */
    @Override
    public void close() {
        channel.call(SubscriptionCall.leave(id, SubscriptionCall.Settlement.NONE));
    }
}
