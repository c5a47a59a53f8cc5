/**
 * What must last lives in the broker. {@link dev.jetlane.state.Broker} makes the clients, and
 * {@link dev.jetlane.state.ShardLog} gives one owner at a time a signed, transactional log of a shard's state.
 */
@NullMarked
package dev.jetlane.state;

import org.jspecify.annotations.NullMarked;
