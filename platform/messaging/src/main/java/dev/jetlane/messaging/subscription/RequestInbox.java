package dev.jetlane.messaging.subscription;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.topic.ITopic;
import dev.jetlane.messaging.client.SubscriptionAnswer;
import dev.jetlane.messaging.client.VersionedCbor;
import dev.jetlane.threads.Cleanups;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/** The owner's end of the line: requests come in on Hazelcast's event threads, and responses go out. */
final class RequestInbox implements AutoCloseable {
    /** A request that finds no room is dropped, and its caller repeats it. */
    private static final int CAPACITY = 10_000;

    private final HazelcastInstance member;

    private final ITopic<byte[]> topic;
    private final UUID listener;
    private final BlockingQueue<OwnerRequest> requests = new LinkedBlockingQueue<>(CAPACITY);
    private final AtomicBoolean waitingForRecords = new AtomicBoolean();

    RequestInbox(HazelcastInstance member, Subscription subscription, Runnable wakeReader) {
        this.member = member;

        this.topic = OwnerRequest.topic(member, subscription);
        this.listener = topic.addMessageListener(message -> {
            OwnerRequest request = VersionedCbor.read(message.getMessageObject(), OwnerRequest.class);
            if (request.revision() <= subscription.revision()
                    && requests.offer(request)
                    && waitingForRecords.compareAndSet(true, false)) {
                wakeReader.run();
            }
        });
    }

    /**
     * Waits until there are records or requests, and takes the requests, without repeats.
     *
     * @param reader waits for records for up to the given time; false, at once, where it wants none
     */
    Collection<OwnerRequest> await(Duration wait, Predicate<Duration> reader) {
        waitingForRecords.set(true);
        boolean waits = requests.isEmpty() || !waitingForRecords.compareAndSet(true, false);
        boolean read = reader.test(waits ? wait : Duration.ZERO);
        waitingForRecords.set(false);
        var taken = new LinkedHashSet<OwnerRequest>();
        if (!read) {
            try {
                Optional.ofNullable(requests.poll(wait.toMillis(), TimeUnit.MILLISECONDS))
                        .ifPresent(taken::add);
            } catch (InterruptedException e) {
                throw new InterruptException(e);
            }
        }
        requests.drainTo(taken);
        return taken;
    }

    void respond(
            OwnerRequest.Address address, @Nullable SubscriptionAnswer answer, OwnerResponse.@Nullable Report report) {
        OwnerResponse.topic(member, address.line())
                .publishAsync(VersionedCbor.write(new OwnerResponse(address.id(), answer, report)));
    }

    @Override
    public void close() {
        Cleanups.later(() -> topic.removeMessageListener(listener));
    }
}
