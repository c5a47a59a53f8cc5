/**
 * Steady requests and steady publishing that check every answer, for use while something else happens to a stack.
 * {@link dev.jetlane.loadtest.load.Traffic} puts both together for the machine shop. The expected rows are calculated
 * here, with none of the application's code.
 */
@NullMarked
package dev.jetlane.loadtest.load;

import org.jspecify.annotations.NullMarked;
