/** Tells the records of erased keys from the rest, without keeping those keys. */
@NullMarked
package dev.jetlane.engine.erasure;

import org.jspecify.annotations.NullMarked;
