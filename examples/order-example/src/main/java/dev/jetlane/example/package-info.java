/** An example of settings, a decoder, look-ups, publishing and refusals. docs/order-example.md walks through it. */
@NullMarked
package dev.jetlane.example;

import org.jspecify.annotations.NullMarked;
