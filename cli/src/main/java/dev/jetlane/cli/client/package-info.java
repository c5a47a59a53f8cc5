/** How commands find the gateway, prove who they are, and call it. */
@NullMarked
package dev.jetlane.cli.client;

import org.jspecify.annotations.NullMarked;
