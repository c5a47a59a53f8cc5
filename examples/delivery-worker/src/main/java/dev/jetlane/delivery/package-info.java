/** An example of {@code @JetlaneListener}. Start it several times, and the copies share the orders. */
@NullMarked
package dev.jetlane.delivery;

import org.jspecify.annotations.NullMarked;
