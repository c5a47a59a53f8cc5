/**
 * The benchmarks of views and windows. Events are a pure function of a key and a round, so the right answers are
 * calculated without keeping them. The baselines are in {@link dev.jetlane.loadtest.bench.streams}.
 */
@NullMarked
package dev.jetlane.loadtest.bench.views;

import org.jspecify.annotations.NullMarked;
