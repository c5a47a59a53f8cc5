/**
 * How the cluster and its gateways keep each other informed, through Hazelcast alone. The
 * {@link dev.jetlane.dispatcher.directory.Directory} tells gateways the routes and the deployed versions; through
 * {@link dev.jetlane.dispatcher.directory.Gateways}, each reports which revision it follows and what it has served.
 */
@NullMarked
package dev.jetlane.dispatcher.directory;

import org.jspecify.annotations.NullMarked;
