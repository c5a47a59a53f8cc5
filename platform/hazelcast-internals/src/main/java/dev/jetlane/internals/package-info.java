/** The only package that may use Hazelcast's internals. Its tests pin what the rest relies on; run them on an upgrade. */
@NullMarked
package dev.jetlane.internals;

import org.jspecify.annotations.NullMarked;
