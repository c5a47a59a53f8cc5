/** What jobs and gateways reach on a member: the deployed code, the rows, and calls that must run there. */
@NullMarked
package dev.jetlane.cluster.member;

import org.jspecify.annotations.NullMarked;
