/** The schema registry, and the schemas that it has given. */
@NullMarked
package dev.jetlane.formats;

import org.jspecify.annotations.NullMarked;
