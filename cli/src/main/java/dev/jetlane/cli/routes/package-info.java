/** The commands that read and change how requests are shared among a service's versions. */
@NullMarked
package dev.jetlane.cli.routes;

import org.jspecify.annotations.NullMarked;
