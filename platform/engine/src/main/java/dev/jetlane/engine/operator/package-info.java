/**
 * The keyed operators: what an event does to its key's state, and what a state shows. They run in memory, with the time
 * passed in, on members and in the test kit alike.
 */
@NullMarked
package dev.jetlane.engine.operator;

import org.jspecify.annotations.NullMarked;
