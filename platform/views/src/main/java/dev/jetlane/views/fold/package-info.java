/**
 * Folds records into rows and window results, in memory and with the time passed in. Nothing here knows of Kafka or
 * Hazelcast, so the test kit runs the same code as a member. Start at {@link dev.jetlane.views.fold.Table}.
 */
@NullMarked
package dev.jetlane.views.fold;

import org.jspecify.annotations.NullMarked;
