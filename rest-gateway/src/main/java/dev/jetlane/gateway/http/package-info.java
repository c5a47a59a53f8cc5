/** What every controller shares: tokens, bounded bodies, and errors as {@code application/problem+json}. */
@NullMarked
package dev.jetlane.gateway.http;

import org.jspecify.annotations.NullMarked;
