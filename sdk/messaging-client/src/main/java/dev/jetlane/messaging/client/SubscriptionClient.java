package dev.jetlane.messaging.client;

/** Subscriptions as their consumers see them, through a gateway or from inside the cluster. Thread-safe. */
public interface SubscriptionClient {
    /**
     * Makes the subscription, and its topic, if they are missing; otherwise applies the stated settings.
     *
     * @return whether the subscription is new
     * @throws MessagingException with {@code CONFLICT} where it exists in another mode
     */
    boolean create(String topic, String name, SubscriptionSettings settings);

    /** The line to a subscription that consumers and workers are built on. */
    SubscriptionChannel channel(String topic, String name);

    /** A consumer that asks for messages. It joins with its first {@code receive}. */
    default MessageConsumer consumer(String topic, String name, String consumerId) {
        return new MessageConsumer(channel(topic, name), consumerId);
    }

    /** Starts a consumer that hands each message to the handler, on a thread of its own. Status shows the label. */
    default Worker worker(String topic, String name, String label, MessageHandler handler) {
        return Worker.start(channel(topic, name), label, handler);
    }
}
