/** What is deployed, as the control state stores it: units, the active version of each view, and work that is pending. */
@NullMarked
package dev.jetlane.cluster.units;

import org.jspecify.annotations.NullMarked;
