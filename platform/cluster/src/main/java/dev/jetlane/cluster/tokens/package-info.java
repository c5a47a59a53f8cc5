/** Named tokens as the control log holds them: what each may do, and a hash of its text. */
@NullMarked
package dev.jetlane.cluster.tokens;

import org.jspecify.annotations.NullMarked;
