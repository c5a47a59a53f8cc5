/** The {@code subscribe} and {@code deliver} benchmarks. Each side runs in a JVM of its own, on the same topic. */
@NullMarked
package dev.jetlane.loadtest.bench.subscribe;

import org.jspecify.annotations.NullMarked;
