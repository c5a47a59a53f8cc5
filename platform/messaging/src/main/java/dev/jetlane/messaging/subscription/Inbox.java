package dev.jetlane.messaging.subscription;

import com.hazelcast.core.HazelcastException;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.topic.ITopic;
import dev.jetlane.messaging.client.protocol.Answer;
import dev.jetlane.messaging.client.protocol.Wire;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The owner's end of the line: requests come in on Hazelcast's event threads, and responses go out. */
final class Inbox implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Inbox.class);
    /** A request that finds no room is dropped, and its caller repeats it. */
    private static final int CAPACITY = 10_000;

    private final HazelcastInstance member;
    private final Feed feed;
    private final ITopic<byte[]> topic;
    private final UUID listener;
    private final BlockingQueue<Request> requests = new LinkedBlockingQueue<>(CAPACITY);
    private final AtomicBoolean waitingForRecords = new AtomicBoolean();

    Inbox(HazelcastInstance member, Subscription subscription, Feed feed) {
        this.member = member;
        this.feed = feed;
        this.topic = Request.topic(member, subscription);
        this.listener = topic.addMessageListener(message -> {
            Request request = Wire.read(message.getMessageObject(), Request.class);
            if (request.revision() <= subscription.revision()
                    && requests.offer(request)
                    && waitingForRecords.compareAndSet(true, false)) {
                feed.wake();
            }
        });
    }

    /** Lets the feed read, waits until there are records or requests, and takes the requests, without repeats. */
    Collection<Request> await(Duration wait, LongSupplier clock) {
        waitingForRecords.set(true);
        boolean waits = requests.isEmpty() || !waitingForRecords.compareAndSet(true, false);
        boolean read = feed.read(waits ? wait : Duration.ZERO, clock);
        waitingForRecords.set(false);
        var taken = new LinkedHashSet<Request>();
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

    void respond(Request.Address address, @Nullable Answer answer, Response.@Nullable Report report) {
        Response.topic(member, address.line()).publishAsync(Wire.write(new Response(address.id(), answer, report)));
    }

    @Override
    public void close() {
        try {
            topic.removeMessageListener(listener);
        } catch (HazelcastException | IllegalStateException e) {
            LOG.debug("The listener went with the member", e);
        }
    }
}
