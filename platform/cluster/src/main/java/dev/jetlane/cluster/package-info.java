/**
 * The two ways into an installation: {@link dev.jetlane.cluster.ClusterMember} runs jobs, and {@link
 * dev.jetlane.cluster.Platform} is what a gateway works through. Both follow the control log in {@code control}, which
 * says what is deployed and routed; {@code supervisor} makes the running jobs match it.
 */
@NullMarked
package dev.jetlane.cluster;

import org.jspecify.annotations.NullMarked;
