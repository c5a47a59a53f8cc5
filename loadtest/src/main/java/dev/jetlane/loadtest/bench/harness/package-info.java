/** What every benchmark is given: its options, and the report that takes its figures. */
@NullMarked
package dev.jetlane.loadtest.bench.harness;

import org.jspecify.annotations.NullMarked;
