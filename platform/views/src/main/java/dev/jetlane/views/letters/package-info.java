/**
 * A version's dead letters. Those for records are in a topic that all versions of the view share, and are open from the
 * version's cursor on. Those for states that give no row or result are notes on the states, and go when these change.
 */
@NullMarked
package dev.jetlane.views.letters;

import org.jspecify.annotations.NullMarked;
