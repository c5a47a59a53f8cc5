/** Views with no code, whose rows are the JSON events themselves. */
@NullMarked
package dev.jetlane.binding.plain;

import org.jspecify.annotations.NullMarked;
