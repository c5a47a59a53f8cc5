/**
 * HTTP in front of a {@link dev.jetlane.cluster.Platform}. Services are answered in {@code calls}, in front of Spring
 * MVC; everything under {@code /api} and {@code /console} is a controller, listed in {@link
 * dev.jetlane.gateway.GatewayConfiguration}.
 */
@NullMarked
package dev.jetlane.gateway;

import org.jspecify.annotations.NullMarked;
