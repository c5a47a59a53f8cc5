/**
 * The Kafka Streams baselines, each a program of its own. They are tuned: two threads, stores in memory behind a large
 * record cache, state in a compact binary form, large fetches, and at-least-once processing, which costs less than the
 * exactly-once that Jetlane gives. Changelogs are on, and are committed each second as Jetlane's checkpoints are.
 */
@NullMarked
package dev.jetlane.loadtest.bench.streams;

import org.jspecify.annotations.NullMarked;
