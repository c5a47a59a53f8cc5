/** The one way in which the platform says no: with a reason that a caller can act on, and a sentence for the user. */
@NullMarked
package dev.jetlane.refusal;

import org.jspecify.annotations.NullMarked;
