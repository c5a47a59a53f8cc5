package dev.jetlane.engine.stored;

import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;

/**
 * How far a shard has come in everything that it reads. The shards of one writer mostly have the same.
 *
 * @param feed names the spell in which it has been publishing its rows, all of which are published; empty for none
 * @param erased the number of the last erasure that it has applied
 */
public record ShardProgress(
        List<TopicPosition> inputs, LetterCursor letters, long watermark, String feed, long erased) {
    public static final ShardProgress START = new ShardProgress(List.of(), LetterCursor.START, Long.MIN_VALUE, "", 0);

    /** Where reading must start so that no shard misses anything. */
    public ShardProgress least(ShardProgress other) {
        return new ShardProgress(
                combine(other, TopicPosition::least),
                letters.least(other.letters),
                Math.min(watermark, other.watermark),
                feed.equals(other.feed) ? feed : "",
                Math.min(erased, other.erased));
    }

    public ShardProgress furthest(ShardProgress other) {
        return new ShardProgress(
                combine(other, TopicPosition::furthest),
                letters.furthest(other.letters),
                Math.max(watermark, other.watermark),
                feed,
                Math.max(erased, other.erased));
    }

    public ShardProgress withInputs(List<TopicPosition> moved) {
        return new ShardProgress(moved, letters, watermark, feed, erased);
    }

    public ShardProgress withLetters(LetterCursor moved) {
        return new ShardProgress(inputs, moved, watermark, feed, erased);
    }

    public ShardProgress withWatermark(long moved) {
        return new ShardProgress(inputs, letters, moved, feed, erased);
    }

    public ShardProgress withErased(long number) {
        return new ShardProgress(inputs, letters, watermark, feed, number);
    }

    public Optional<TopicPosition> in(String topic) {
        return inputs.stream().filter(input -> input.topic().equals(topic)).findFirst();
    }

    private List<TopicPosition> combine(ShardProgress other, BinaryOperator<TopicPosition> choice) {
        return IntStream.range(0, Math.min(inputs.size(), other.inputs.size()))
                .mapToObj(input -> choice.apply(inputs.get(input), other.inputs.get(input)))
                .toList();
    }
}
