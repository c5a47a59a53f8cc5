/** The views' names and row types. Services copy this package, and nothing else of the pipeline, into their jars. */
@NullMarked
package dev.jetlane.telemetry.rows;

import org.jspecify.annotations.NullMarked;
