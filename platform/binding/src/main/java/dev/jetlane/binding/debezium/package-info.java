/** Debezium's change events, and the rows of the table that they describe. */
@NullMarked
package dev.jetlane.binding.debezium;

import org.jspecify.annotations.NullMarked;
