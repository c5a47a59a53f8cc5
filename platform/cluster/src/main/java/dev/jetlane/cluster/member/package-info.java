/** Reaching a member's own objects, from a job that runs on it or from a gateway. */
@NullMarked
package dev.jetlane.cluster.member;

import org.jspecify.annotations.NullMarked;
