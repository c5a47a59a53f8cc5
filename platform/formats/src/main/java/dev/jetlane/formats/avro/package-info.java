/** Avro to and from JSON. */
@NullMarked
package dev.jetlane.formats.avro;

import org.jspecify.annotations.NullMarked;
