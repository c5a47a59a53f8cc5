/**
 * The {@code jetlane} command. {@link dev.jetlane.cli.Commands} lists the subcommands. Those in {@code server} run a
 * role in this process; all others speak only HTTP to a gateway, and load no server class, so that they start quickly.
 */
@NullMarked
package dev.jetlane.cli;

import org.jspecify.annotations.NullMarked;
