/** The deployed jars that a member keeps loaded, and each unit's declaration in them. */
@NullMarked
package dev.jetlane.cluster.code;

import org.jspecify.annotations.NullMarked;
