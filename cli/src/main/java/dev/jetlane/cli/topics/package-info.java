/** The commands that make and list users' topics. */
@NullMarked
package dev.jetlane.cli.topics;

import org.jspecify.annotations.NullMarked;
