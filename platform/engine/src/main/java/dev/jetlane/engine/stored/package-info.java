/** What a view keeps in the broker: its entries in blocks, and the checkpoints that say what they add up to. */
@NullMarked
package dev.jetlane.engine.stored;

import org.jspecify.annotations.NullMarked;
