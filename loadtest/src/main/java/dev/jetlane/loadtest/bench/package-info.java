/**
 * {@code loadtest/bench}: each {@link dev.jetlane.loadtest.bench.harness.Benchmark} runs Jetlane and its baseline in turn,
 * warm and on the same data, checks the answers of both, and tells a {@link dev.jetlane.loadtest.bench.harness.Report}.
 */
@NullMarked
package dev.jetlane.loadtest.bench;

import org.jspecify.annotations.NullMarked;
