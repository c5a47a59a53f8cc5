/**
 * Which version of a service gets which share of its requests. A {@link dev.jetlane.routing.RouteTable} holds each
 * service's {@link dev.jetlane.routing.Weights}, and {@link dev.jetlane.routing.RoutesFile} reads and writes it.
 * Everything here is immutable and does no I/O.
 */
@NullMarked
package dev.jetlane.routing;

import org.jspecify.annotations.NullMarked;
