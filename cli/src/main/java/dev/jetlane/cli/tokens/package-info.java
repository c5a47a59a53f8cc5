/** The command that makes, lists and revokes named tokens. */
@NullMarked
package dev.jetlane.cli.tokens;

import org.jspecify.annotations.NullMarked;
