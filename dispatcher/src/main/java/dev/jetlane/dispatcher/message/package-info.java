/**
 * What travels between a gateway and a service's job: a {@link dev.jetlane.dispatcher.message.Call} and its
 * {@link dev.jetlane.dispatcher.message.Reply}, and the batches that carry many of them as one map entry.
 */
@NullMarked
package dev.jetlane.dispatcher.message;

import org.jspecify.annotations.NullMarked;
