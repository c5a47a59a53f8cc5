/**
 * Applications' code: stored in the broker in signed chunks, and loaded on members in a class loader of its own for
 * each deploy. Only members ever load a class from a jar.
 */
@NullMarked
package dev.jetlane.cluster.jars;

import org.jspecify.annotations.NullMarked;
