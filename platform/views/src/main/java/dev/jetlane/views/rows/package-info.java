/** A view's rows in its map: written after their commit, and read so that none goes backwards or is falsely missing. */
@NullMarked
package dev.jetlane.views.rows;

import org.jspecify.annotations.NullMarked;
