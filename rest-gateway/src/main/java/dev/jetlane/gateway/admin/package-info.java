/** The calls under {@code /api} that need the full token: deployments, routes, upgrades, status, SQL and dead letters. */
@NullMarked
package dev.jetlane.gateway.admin;

import org.jspecify.annotations.NullMarked;
