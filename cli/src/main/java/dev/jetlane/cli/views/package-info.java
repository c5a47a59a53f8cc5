/** The commands that make, upgrade and query views, and handle what they could not read. */
@NullMarked
package dev.jetlane.cli.views;

import org.jspecify.annotations.NullMarked;
