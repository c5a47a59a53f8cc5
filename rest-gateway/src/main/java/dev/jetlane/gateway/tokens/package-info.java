/**
 * Turns a bearer token into a {@link dev.jetlane.gateway.tokens.Grant}: the two tokens of the gateway, console sessions,
 * named tokens and the access tokens of an OpenID Connect issuer. Service calls come here on threads that must not block,
 * so whatever needs the broker, the issuer or a signature check happens on threads of this package.
 */
@NullMarked
package dev.jetlane.gateway.tokens;

import org.jspecify.annotations.NullMarked;
