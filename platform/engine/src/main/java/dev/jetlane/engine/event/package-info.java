/** Turns the records of a topic into keyed, timed events, each with the shard that owns its key. */
@NullMarked
package dev.jetlane.engine.event;

import org.jspecify.annotations.NullMarked;
