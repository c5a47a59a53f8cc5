/** {@code /actuator}: health and Prometheus metrics, with no token, in the shapes that Spring Boot's Actuator gives them. */
@NullMarked
package dev.jetlane.gateway.health;

import org.jspecify.annotations.NullMarked;
