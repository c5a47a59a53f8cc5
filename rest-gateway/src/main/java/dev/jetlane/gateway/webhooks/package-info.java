/** Webhooks over HTTP. */
@NullMarked
package dev.jetlane.gateway.webhooks;

import org.jspecify.annotations.NullMarked;
