/** {@code jetlane new}: a user's first application, written from the templates among the resources. */
@NullMarked
package dev.jetlane.cli.project;

import org.jspecify.annotations.NullMarked;
