/** The names of a deployed version, and what its job is built from. */
@NullMarked
package dev.jetlane.views.layout;

import org.jspecify.annotations.NullMarked;
