package dev.jetlane.state;

import dev.jetlane.binding.Frame;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** A record's key and value, each with a {@link Frame} where a header names its schema. */
public final class FramedRecords {
    private FramedRecords() {}

    public static byte @Nullable [] key(ConsumerRecord<byte[], byte[]> record) {
        return framed(record.key(), record.headers().lastHeader(Frame.KEY_HEADER));
    }

    public static byte @Nullable [] value(ConsumerRecord<byte[], byte[]> record) {
        return framed(record.value(), record.headers().lastHeader(Frame.VALUE_HEADER));
    }

    private static byte @Nullable [] framed(byte @Nullable [] bytes, @Nullable Header header) {
        return header == null ? bytes : Frame.withHeader(bytes, header.value());
    }
}
