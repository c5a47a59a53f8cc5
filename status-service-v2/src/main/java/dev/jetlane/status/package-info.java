/** The second version of {@code GET /machinestatus/{serialNum}}, which adds a colour from the machine's profile. */
@NullMarked
package dev.jetlane.status;

import org.jspecify.annotations.NullMarked;
