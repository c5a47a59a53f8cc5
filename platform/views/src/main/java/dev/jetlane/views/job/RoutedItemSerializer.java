package dev.jetlane.views.job;

import static java.util.Objects.requireNonNull;

import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.StreamSerializer;
import dev.jetlane.engine.event.EventReader;
import dev.jetlane.engine.event.SourceRecord;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** Sends a record to another member. An event is an application's object, so it is read again from its bytes there. */
final class RoutedItemSerializer implements StreamSerializer<RoutedItem> {
    private static final int TYPE_ID = 0x4a4c_0001;

    @Override
    public int getTypeId() {
        return TYPE_ID;
    }

    @Override
    public void write(ObjectDataOutput out, RoutedItem routed) throws IOException {
        SourceRecord record = routed.record();
        out.writeInt(routed.route());
        out.writeInt(routed.shard());
        out.writeShort(record.input());
        out.writeShort(record.epoch());
        out.writeInt(record.partition());
        out.writeLong(record.offset());
        out.writeLong(record.timestamp());
        out.writeByteArray(record.key());
        out.writeByteArray(record.value());
        out.writeInt(record.headers().size());
        for (Map.Entry<String, String> header : record.headers().entrySet()) {
            out.writeString(header.getKey());
            out.writeString(header.getValue());
        }
        out.writeInt(routed.reading().shards());
        out.writeLong(routed.reading().now());
        out.writeBoolean(routed.reading().foreignKeys());
    }

    @Override
    public RoutedItem read(ObjectDataInput in) throws IOException {
        int route = in.readInt();
        int shard = in.readInt();
        var record = new SourceRecord(
                in.readShort(),
                in.readShort(),
                in.readInt(),
                in.readLong(),
                in.readLong(),
                in.readByteArray(),
                in.readByteArray(),
                headers(in),
                "");
        return new RoutedItem(
                route, shard, record, new EventReader.Reading(in.readInt(), in.readLong(), in.readBoolean()), null);
    }

    private static Map<String, String> headers(ObjectDataInput in) throws IOException {
        int count = in.readInt();
        Map<String, String> headers = count == 0 ? Map.of() : new HashMap<>();
        for (; count > 0; count--) {
            headers.put(requireNonNull(in.readString()), requireNonNull(in.readString()));
        }
        return headers;
    }
}
