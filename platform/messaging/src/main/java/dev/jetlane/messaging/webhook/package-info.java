/**
 * Webhooks. Each is a {@code key_shared} subscription whose job also runs its only consumer, the {@code WebhookSender},
 * so order, attempts and dead letters are the subscription's. {@code Webhooks} defines them and reports on them.
 */
@NullMarked
package dev.jetlane.messaging.webhook;

import org.jspecify.annotations.NullMarked;
