package dev.jetlane.engine.stored;

import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;

/**
 * How far an input has been applied.
 *
 * @param id the broker's id of the topic that the offsets belong to
 * @param epoch how often its offsets have begun again, as when it was deleted and made again
 * @param missed records that retention removed before they were read
 */
public record TopicPosition(String topic, String id, int epoch, long missed, List<PartitionPosition> partitions) {
    /** The first offset that has not been applied; 0 for a partition that is not known. */
    public long next(int partition) {
        return at(partition).next();
    }

    /** False only where the other has applied a record of this same topic that this has not. */
    public boolean covers(TopicPosition other) {
        return !id.equals(other.id)
                || IntStream.range(0, other.partitions.size())
                        .allMatch(partition -> next(partition) >= other.next(partition));
    }

    public TopicPosition with(List<PartitionPosition> moved) {
        return new TopicPosition(topic, id, epoch, missed, moved);
    }

    /** Shards of different runs may know different topics or numbers of partitions; the one that knows less is behind. */
    TopicPosition least(TopicPosition other) {
        return epoch != other.epoch ? (epoch < other.epoch ? this : other) : combine(other, PartitionPosition::least);
    }

    TopicPosition furthest(TopicPosition other) {
        return epoch != other.epoch
                ? (epoch > other.epoch ? this : other)
                : combine(other, PartitionPosition::furthest);
    }

    private TopicPosition combine(TopicPosition other, BinaryOperator<PartitionPosition> choice) {
        return new TopicPosition(
                topic,
                id,
                epoch,
                Math.max(missed, other.missed),
                IntStream.range(0, Math.max(partitions.size(), other.partitions.size()))
                        .mapToObj(partition -> choice.apply(at(partition), other.at(partition)))
                        .toList());
    }

    private PartitionPosition at(int partition) {
        return partition < partitions.size() ? partitions.get(partition) : PartitionPosition.at(0);
    }
}
