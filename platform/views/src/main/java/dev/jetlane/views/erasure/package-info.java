/** Records erasures in the broker, and has a version's writers act on them. */
@NullMarked
package dev.jetlane.views.erasure;

import org.jspecify.annotations.NullMarked;
