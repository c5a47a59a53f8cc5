/** What a view or window does, in the one form that members and the test kit both run. */
@NullMarked
package dev.jetlane.engine.plan;

import org.jspecify.annotations.NullMarked;
