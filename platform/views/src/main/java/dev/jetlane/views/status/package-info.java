/** A view's figures, for the status and for Jet's metrics. */
@NullMarked
package dev.jetlane.views.status;

import org.jspecify.annotations.NullMarked;
