/** SQL for callers of the gateway: SELECT over views, with a bounded answer. */
@NullMarked
package dev.jetlane.cluster.sql;

import org.jspecify.annotations.NullMarked;
