/** Keeps the definitions of subscriptions in the control state. Their cursors are the {@code messaging} module's own. */
@NullMarked
package dev.jetlane.cluster.subscriptions;

import org.jspecify.annotations.NullMarked;
