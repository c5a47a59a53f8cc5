/**
 * Views and windows as Jet jobs.
 *
 * <p>A <em>shard</em> is a partition of the source topic and the keys that hash to it. {@code ShardReader} reads it and
 * folds in memory, passing records of other shards on through the forward topic. {@code Committer} writes each shard's
 * changes and position in one Kafka transaction, and only then puts the rows in the map, where {@link
 * dev.jetlane.views.Rows} reads them. {@link dev.jetlane.views.Views} is the way in for everything else.
 */
@NullMarked
package dev.jetlane.views;

import org.jspecify.annotations.NullMarked;
