/** Views as tables of Hazelcast SQL, for the gateway and for any Hazelcast client. */
@NullMarked
package dev.jetlane.sql;

import org.jspecify.annotations.NullMarked;
