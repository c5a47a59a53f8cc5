package dev.jetlane.messaging.subscription;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.messaging.client.SubscriptionAnswer;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stands in for the owner of a subscription whose position does not fit its topic, and tells each caller so. */
final class HaltedSubscription implements SubscriptionWork {
    private static final Logger LOG = LoggerFactory.getLogger(HaltedSubscription.class);

    /** A copy that is still being made may come to fit. */
    private static final Duration UNTIL_NEXT_CHECK = Duration.ofSeconds(30);

    private final Subscription subscription;
    private final String problem;
    private final RequestInbox inbox;
    private final long since = System.nanoTime();

    HaltedSubscription(HazelcastInstance member, Subscription subscription) {
        this.subscription = subscription;
        this.problem =
                ("Topic '%1$s' holds old records at other offsets than subscription '%2$s' read them at, as a copy does. "
                                + "Say where to go on with 'jetlane subscriptions rewind %1$s %2$s START': earliest repeats everything, "
                                + "latest skips what is unread, and a time starts there")
                        .formatted(subscription.topic(), subscription.name());
        this.inbox = new RequestInbox(member, subscription, () -> {});
        LOG.warn("{}", problem);
    }

    @Override
    public int work(Duration stretch) {
        var refusal = new SubscriptionAnswer(
                List.of(), List.of(), subscription.mode(), subscription.lease().toMillis(), 0, false, problem);
        inbox.await(Duration.ofMillis(250), patience -> false)
                .forEach(request -> inbox.respond(request.address(), refusal, OwnerResponse.Report.unknown(problem)));
        return 0;
    }

    @Override
    public boolean isOutdated() {
        return System.nanoTime() - since > UNTIL_NEXT_CHECK.toNanos();
    }

    @Override
    public void close() {
        inbox.close();
    }
}
