package dev.jetlane.views.job;

import dev.jetlane.engine.event.Item;
import dev.jetlane.engine.event.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * A record on its way to the writer of its shard.
 *
 * @param route a partition of the cluster whose items Jet gives to that writer
 * @param item null for an event that has crossed the network, which only its bytes do
 */
record RoutedItem(
        int route, int shard, SourceRecord record, @Nullable Item<?> item) {}
