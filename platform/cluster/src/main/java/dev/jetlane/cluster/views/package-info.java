/**
 * Views by name. One pointer in the control state says which version of each is active; services, reads and SQL all
 * follow it, so an upgrade is one change of that pointer.
 */
@NullMarked
package dev.jetlane.cluster.views;

import org.jspecify.annotations.NullMarked;
