/** The commands that add and remove applications. */
@NullMarked
package dev.jetlane.cli.deploy;

import org.jspecify.annotations.NullMarked;
