package dev.jetlane.views.job;

import dev.jetlane.engine.event.EventReader;
import dev.jetlane.engine.event.Item;
import dev.jetlane.engine.event.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * A record on its way to the writer of its shard.
 *
 * @param route a partition of the cluster whose items Jet gives to that writer
 * @param item null once it has crossed the network, which only the record's bytes do
 */
record RoutedItem(
        int route,
        int shard,
        SourceRecord record,
        EventReader.Reading reading,
        @Nullable Item<?> item) {}
