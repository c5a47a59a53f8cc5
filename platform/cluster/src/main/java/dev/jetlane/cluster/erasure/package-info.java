/** Erases keys. A gateway records an erasure and waits; the supervisor has it applied, and then purges our own topics. */
@NullMarked
package dev.jetlane.cluster.erasure;

import org.jspecify.annotations.NullMarked;
