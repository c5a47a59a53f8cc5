/** Keeps views from filling a member's heap: one that grows while memory is short is paused, and the others go on. */
@NullMarked
package dev.jetlane.views.memory;

import org.jspecify.annotations.NullMarked;
