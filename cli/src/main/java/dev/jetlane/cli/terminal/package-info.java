/** What commands print. Everything goes through {@code Terminal}, so that users' text never acts as a control code. */
@NullMarked
package dev.jetlane.cli.terminal;

import org.jspecify.annotations.NullMarked;
