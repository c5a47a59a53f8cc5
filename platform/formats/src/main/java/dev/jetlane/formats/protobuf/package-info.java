/** Protobuf to and from JSON. */
@NullMarked
package dev.jetlane.formats.protobuf;

import org.jspecify.annotations.NullMarked;
