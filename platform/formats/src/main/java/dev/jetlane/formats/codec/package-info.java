/** What the formats share. Each turns its records into JSON, so that the same data gives the same row in any of them. */
@NullMarked
package dev.jetlane.formats.codec;

import org.jspecify.annotations.NullMarked;
