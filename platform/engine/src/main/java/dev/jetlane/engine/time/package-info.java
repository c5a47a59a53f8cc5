/**
 * When to commit, and how far time has come. A tick is a reading of the monotonic clock in milliseconds; intervals are
 * measured in ticks, so that a clock that is set back holds nothing up.
 */
@NullMarked
package dev.jetlane.engine.time;

import org.jspecify.annotations.NullMarked;
