/** Moves a view's state to a new version, or to the present stored format, and hands its readers over. */
@NullMarked
package dev.jetlane.views.upgrade;

import org.jspecify.annotations.NullMarked;
