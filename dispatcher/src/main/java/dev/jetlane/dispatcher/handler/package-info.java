/**
 * Runs an application's handlers. {@link dev.jetlane.dispatcher.handler.Answerer} turns one call into one reply, over a
 * {@link dev.jetlane.dispatcher.handler.Backend} of views and topics. There is no Hazelcast here, so the test kit runs
 * the same code as a member.
 */
@NullMarked
package dev.jetlane.dispatcher.handler;

import org.jspecify.annotations.NullMarked;
