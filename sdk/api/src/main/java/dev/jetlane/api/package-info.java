/**
 * What an application is written against. Implement {@link dev.jetlane.api.Application}, declare views, windows and
 * services on the {@link dev.jetlane.api.Deployment}, and deploy the jar.
 */
@NullMarked
package dev.jetlane.api;

import org.jspecify.annotations.NullMarked;
