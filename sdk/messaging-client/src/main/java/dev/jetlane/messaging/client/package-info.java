/**
 * What a worker needs to consume a subscription. It takes only Jackson and the JDK, and talks to a gateway. Start from
 * {@code RemoteSubscriptions}; pull messages with a {@code Consumer}, or let a {@code Worker} push them to a handler.
 */
@NullMarked
package dev.jetlane.messaging.client;

import org.jspecify.annotations.NullMarked;
