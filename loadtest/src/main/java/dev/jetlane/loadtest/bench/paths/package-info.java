/**
 * {@code loadtest/bench paths}: everything that a user can call, timed at a usual size and at ten times that, on one
 * {@code jetlane up}. It finds what is slow or grows faster than its input; it has no baseline.
 */
@NullMarked
package dev.jetlane.loadtest.bench.paths;

import org.jspecify.annotations.NullMarked;
