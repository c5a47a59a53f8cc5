/** The applications that the benchmarks deploy, whose event and row types the baselines share. */
@NullMarked
package dev.jetlane.loadtest.bench.applications;

import org.jspecify.annotations.NullMarked;
