/** The {@code consume} command, and the {@code subscriptions} commands. Both speak only HTTP to a gateway. */
@NullMarked
package dev.jetlane.cli.consume;

import org.jspecify.annotations.NullMarked;
