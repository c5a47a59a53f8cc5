package dev.jetlane.views.job;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.shard.SourceHistory;
import dev.jetlane.engine.stored.TopicPosition;
import dev.jetlane.state.Broker;
import dev.jetlane.state.Records;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;

/** Reads a run's inputs again from the broker. */
record InputHistory(Broker broker, List<TopicPosition> inputs, boolean withHeaders) implements SourceHistory {

    @Override
    public void read(int input, int partition, long from, long to, Consumer<SourceRecord> reader) {
        if (from >= to) {
            return;
        }
        var source = new TopicPartition(inputs.get(input).topic(), partition);
        long reached = handOver(input, source, from, to, reader);
        if (reached < to || broker.topics().starts(List.of(source)).getOrDefault(source, 0L) > from) {
            throw new IllegalStateException(
                    "Records of %s were removed while they were being folded".formatted(source));
        }
    }

    @Override
    public void readKept(int input, int partition, long from, long to, Consumer<SourceRecord> reader) {
        TopicPosition topic = inputs.get(input);
        if (from < to
                && broker.topics()
                        .describe(topic.topic())
                        .filter(present -> present.id().equals(topic.id()))
                        .isPresent()) {
            handOver(input, new TopicPartition(topic.topic(), partition), from, to, reader);
        }
    }

    @CanIgnoreReturnValue
    private long handOver(int input, TopicPartition source, long from, long to, Consumer<SourceRecord> reader) {
        return Records.read(broker, source, from, record -> {
            if (record.offset() < to) {
                reader.accept(
                        RecordDecoding.sourceRecord(input, inputs.get(input).epoch(), record, withHeaders));
            }
            return record.offset() < to - 1;
        });
    }
}
