/** An ordinary Jet pipeline on the machine events, with Jet's own windows and joins. */
@NullMarked
package dev.jetlane.overheating;

import org.jspecify.annotations.NullMarked;
