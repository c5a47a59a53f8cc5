/**
 * Real Jetlane processes for tests, benchmarks and fault runs. A {@link dev.jetlane.loadtest.stack.Stack} starts them
 * through the packaged launcher, keeps their logs, and ends them all. Nothing here throws a checked exception.
 */
@NullMarked
package dev.jetlane.loadtest.stack;

import org.jspecify.annotations.NullMarked;
