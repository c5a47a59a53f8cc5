/**
 * Moves between bytes and an application's own classes: events, request bodies, rows, answers and fold states. Views,
 * services and the test kit all go through {@link dev.jetlane.binding.Binding}, so they agree on what is readable.
 */
@NullMarked
package dev.jetlane.binding;

import org.jspecify.annotations.NullMarked;
