/**
 * Users' topics. {@code Publisher} writes to them, {@code JsonEvents} cuts a JSON body into events for it,
 * {@code UserTopics} creates and lists them, and {@code PubSub} is a small client that needs only the broker.
 */
@NullMarked
package dev.jetlane.messaging;

import org.jspecify.annotations.NullMarked;
