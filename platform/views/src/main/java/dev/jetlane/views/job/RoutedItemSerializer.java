package dev.jetlane.views.job;

import static java.util.Objects.requireNonNull;

import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.StreamSerializer;
import dev.jetlane.engine.event.Item;
import dev.jetlane.engine.event.SourceRecord;
import java.io.IOException;

/** Sends a record to another member. An event is an application's object, so it is read again from its bytes there. */
final class RoutedItemSerializer implements StreamSerializer<RoutedItem> {
    private static final int TYPE_ID = 0x4a4c_0001;
    private static final byte EVENT = 0;
    private static final byte DELETION = 1;
    private static final byte REJECTION = 2;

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
        if (routed.item() instanceof Item.Deletion<?> deletion) {
            out.writeByte(DELETION);
            out.writeString(deletion.key());
            out.writeBoolean(deletion.doubtful());
        } else if (routed.item() instanceof Item.Rejection<?> rejection) {
            out.writeByte(REJECTION);
            out.writeString(rejection.reason());
        } else {
            out.writeByte(EVENT);
        }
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
                in.readByteArray());
        Item<?> item = switch (in.readByte()) {
            case DELETION -> new Item.Deletion<>(record, shard, requireNonNull(in.readString()), in.readBoolean());
            case REJECTION -> new Item.Rejection<>(record, shard, requireNonNull(in.readString()));
            default -> null;
        };
        return new RoutedItem(route, shard, record, item);
    }
}
