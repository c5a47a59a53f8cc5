/** What a running installation says about itself. */
@NullMarked
package dev.jetlane.cli.status;

import org.jspecify.annotations.NullMarked;
