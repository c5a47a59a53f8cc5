/** A window over plain text: the quotes of each key and each two seconds, published as one record. */
@NullMarked
package dev.jetlane.quotes;

import org.jspecify.annotations.NullMarked;
