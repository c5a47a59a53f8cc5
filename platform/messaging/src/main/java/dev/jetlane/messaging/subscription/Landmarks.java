package dev.jetlane.messaging.subscription;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/**
 * What a subscription remembers of the log that it read, by partition. An offset alone does not show that the log has
 * since lost its tail, or is another one.
 *
 * @param records a record that was read lately
 * @param positions the leader epoch in which an offset was reached, which the broker can check
 */
record Landmarks(Map<Integer, RecordMark> records, Map<Integer, EpochPosition> positions) {
    static final Landmarks NONE = new Landmarks(Map.of(), Map.of());

    record RecordMark(long offset, long timestamp, int checksum) {
        static RecordMark of(ConsumerRecord<byte[], byte[]> record) {
            return new RecordMark(
                    record.offset(),
                    record.timestamp(),
                    31 * Arrays.hashCode(record.key()) + Arrays.hashCode(record.value()));
        }
    }

    record EpochPosition(long offset, int epoch) {
        OffsetAndMetadata toSeek() {
            return new OffsetAndMetadata(offset, Optional.of(epoch), "");
        }
    }

    Landmarks {
        records = Map.copyOf(records);
        positions = Map.copyOf(positions);
    }
}
