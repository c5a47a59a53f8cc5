/** The machine shop's views: each machine's profile, and a summary of its recent readings. */
@NullMarked
package dev.jetlane.telemetry;

import org.jspecify.annotations.NullMarked;
