/** {@code /actuator}: Spring Boot's Actuator, with health and Prometheus metrics only, and no token. */
@NullMarked
package dev.jetlane.gateway.health;

import org.jspecify.annotations.NullMarked;
