package dev.jetlane.messaging.subscription;

import java.time.Duration;

/** What a subscription's job does until the topic changes. Use it from one thread. */
sealed interface SubscriptionWork extends AutoCloseable permits SubscriptionOwner, HaltedSubscription {
    /** Works for a moment, and says how many messages it delivered. */
    int work(Duration stretch);

    /** Whether to close this, and claim the subscription again. */
    boolean isOutdated();

    @Override
    void close();
}
