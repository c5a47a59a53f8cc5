/** What a deployment declared, as the platform reads it. Applications do not use this package. */
@NullMarked
package dev.jetlane.api.spec;

import org.jspecify.annotations.NullMarked;
