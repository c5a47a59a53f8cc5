/** Making threads, and waiting on them. */
@NullMarked
package dev.jetlane.threads;

import org.jspecify.annotations.NullMarked;
