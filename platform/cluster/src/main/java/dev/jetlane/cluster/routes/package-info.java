/** Routes as they are stored, with their history, and how they reach the gateways. */
@NullMarked
package dev.jetlane.cluster.routes;

import org.jspecify.annotations.NullMarked;
