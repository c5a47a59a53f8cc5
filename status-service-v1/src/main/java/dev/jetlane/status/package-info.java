/** The first version of {@code GET /machinestatus/{serialNum}}: the summary, and how old it is. */
@NullMarked
package dev.jetlane.status;

import org.jspecify.annotations.NullMarked;
