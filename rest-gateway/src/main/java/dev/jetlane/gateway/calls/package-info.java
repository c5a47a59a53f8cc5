/**
 * Service calls over HTTP: every path that is not the gateway's own. They bypass servlets and Spring MVC. A call is
 * read on Jetty's selector thread and answered from the thread that receives its reply, so nothing here may block.
 */
@NullMarked
package dev.jetlane.gateway.calls;

import org.jspecify.annotations.NullMarked;
