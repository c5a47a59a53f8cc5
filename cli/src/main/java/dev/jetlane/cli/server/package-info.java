/**
 * The commands that run a role until they are stopped. Each opens its parts in a {@code Lifetime}, which closes them in
 * reverse on a signal or a failure. Logs go to standard error, and the one line that says "ready" to standard output.
 */
@NullMarked
package dev.jetlane.cli.server;

import org.jspecify.annotations.NullMarked;
