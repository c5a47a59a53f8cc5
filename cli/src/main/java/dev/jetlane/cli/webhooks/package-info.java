/** The {@code webhooks} command. */
@NullMarked
package dev.jetlane.cli.webhooks;

import org.jspecify.annotations.NullMarked;
