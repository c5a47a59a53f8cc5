/** A view's lasting copy: one topic, with the checkpoints in its first partition and each shard's blocks in another. */
@NullMarked
package dev.jetlane.views.log;

import org.jspecify.annotations.NullMarked;
