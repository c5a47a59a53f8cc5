/** What an installation is doing, and whether it can serve. Both are told while the broker or the cluster is down. */
@NullMarked
package dev.jetlane.cluster.status;

import org.jspecify.annotations.NullMarked;
