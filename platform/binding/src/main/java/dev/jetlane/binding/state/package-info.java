/**
 * The stored form of a fold's state. {@link dev.jetlane.binding.state.StateFormat} derives a tree of shapes from the
 * state's class, and each shape writes its values by position, with no names. Jackson's annotations play no part.
 */
@NullMarked
package dev.jetlane.binding.state;

import org.jspecify.annotations.NullMarked;
