/** What a job finds on the member that runs it: its code, the rows and the broker. */
@NullMarked
package dev.jetlane.cluster.jobs;

import org.jspecify.annotations.NullMarked;
