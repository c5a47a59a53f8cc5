/** Questions about the online shop. docs/queries.md walks through them. */
@NullMarked
package dev.jetlane.reports;

import org.jspecify.annotations.NullMarked;
