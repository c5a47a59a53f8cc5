/** Tests an application in milliseconds, with no broker and no cluster. Start at {@link dev.jetlane.testkit.TestKit}. */
@NullMarked
package dev.jetlane.testkit;

import org.jspecify.annotations.NullMarked;
