/**
 * Subscriptions in the cluster. {@code Subscriptions} defines them and reaches them; {@code SubscriptionJob} is the Jet
 * job of one. Its {@code SubscriptionOwner} feeds a ledger from the topic and commits it to a shard log, so the broker fences an
 * earlier owner. Requests and responses travel on Hazelcast topics, and callers repeat a request until it is answered.
 */
@NullMarked
package dev.jetlane.messaging.subscription;

import org.jspecify.annotations.NullMarked;
