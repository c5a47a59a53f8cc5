package dev.jetlane.engine.event;

import dev.jetlane.binding.debezium.ChangeEvents;
import dev.jetlane.binding.debezium.TableChange;
import java.util.List;

/** Reads Debezium's records. Thread-safe. */
public record TableReader(ChangeEvents events) implements ItemReader<TableChange> {
    /** The key under which every shard gets a truncate. No row has it. */
    public static final String WHOLE_TABLE = "";

    @Override
    public void read(
            SourceRecord record, String path, EventReader.Reading reading, List<? super Item<TableChange>> items) {
        try {
            TableChange change = events.change(record.value());
            if (change instanceof TableChange.Truncate) {
                for (int shard = 0; shard < reading.shards(); shard++) {
                    items.add(new Item.Event<>(record, shard, 0, WHOLE_TABLE, change, record.timestamp(), 0));
                }
            } else if (!(change instanceof TableChange.Remark)) {
                String key = Keys.requireUsable(events.key(record.key()));
                int shard = Keys.shardOf(key, reading.shards());
                items.add(
                        change instanceof TableChange.Delete
                                ? new Item.Deletion<TableChange>(record, shard, 0, key, false)
                                : new Item.Event<>(record, shard, 0, key, change, record.timestamp(), 0));
            }
        } catch (Throwable e) {
            items.add(new Item.Rejection<TableChange>(
                    record,
                    record.partition() % reading.shards(),
                    Failures.asUnreadable("Reading the event", e).reason()));
        }
    }
}
