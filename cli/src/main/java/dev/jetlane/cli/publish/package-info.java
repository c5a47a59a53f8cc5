/**
 * Turns files, as people save them, into events. A file is read twice: first to check all of it and to decide what its
 * columns hold, then to send it. So a fault stops it before anything is sent, and memory does not grow with its size.
 * Where a value could mean two things, the file is refused with the line and the option that settles it.
 */
@NullMarked
package dev.jetlane.cli.publish;

import org.jspecify.annotations.NullMarked;
