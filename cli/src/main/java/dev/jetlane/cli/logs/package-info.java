/** What servers write to standard error: their own news, and what deployed applications log. */
@NullMarked
package dev.jetlane.cli.logs;

import org.jspecify.annotations.NullMarked;
