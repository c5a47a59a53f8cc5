/**
 * Invented traffic for the example applications. {@link dev.jetlane.cli.simulate.Simulator} writes it to the broker as
 * any producer would; the machine shop and the beer shop only make up events.
 */
@NullMarked
package dev.jetlane.cli.simulate;

import org.jspecify.annotations.NullMarked;
