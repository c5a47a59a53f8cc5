/**
 * A view, or one of its keys, as server-sent events.
 *
 * <p>No change is ever queued. A {@code RowListener} hears which keys changed, each reader's {@code StreamBacklog} notes them, and
 * their rows are read when that reader's connection can take them. So a slow reader skips values, and none sees a row
 * go backwards. Whenever changes may have gone unheard, the rows are read again from the start.
 */
@NullMarked
package dev.jetlane.gateway.live;

import org.jspecify.annotations.NullMarked;
