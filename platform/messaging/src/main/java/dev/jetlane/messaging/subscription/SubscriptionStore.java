package dev.jetlane.messaging.subscription;

import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Where the definitions last, by {@linkplain Subscription#qualifiedName qualified name}. Thread-safe. */
public interface SubscriptionStore {
    /** What this process has seen so far. Does no I/O. */
    Map<String, Subscription> all();

    /** All definitions, with any change that another process has finished. */
    Map<String, Subscription> refresh();

    /**
     * Changes one definition atomically; empty stands for none. The change may be run more than once.
     *
     * @return what is stored now
     */
    Optional<Subscription> update(String qualifiedName, UnaryOperator<Optional<Subscription>> change);
}
