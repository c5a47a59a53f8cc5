/** A real Apache Kafka node in this process, for {@code jetlane up} and for tests. */
@NullMarked
package dev.jetlane.broker;

import org.jspecify.annotations.NullMarked;
