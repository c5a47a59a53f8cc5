package dev.jetlane.engine.stored;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * Where some shards stood at one commit.
 *
 * @param stamp the commit's time in epoch milliseconds, made greater than that of every earlier commit of these shards
 * @param logId the broker's id of the view's log, which changes when the log is copied to another broker
 */
public record Checkpoint(long stamp, String logId, List<ShardCheckpoint> shards) {
    private static final int FORMAT = 2;
    private static final JsonMapper JSON = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .changeDefaultPropertyInclusion(inclusion -> inclusion.withValueInclusion(JsonInclude.Include.NON_NULL))
            .changeDefaultVisibility(visible -> visible.withIsGetterVisibility(JsonAutoDetect.Visibility.NONE))
            .build();

    /** Shards that stand at the same place share one copy of it. */
    private record Stored(int format, long stamp, String logId, List<Part> parts) {}

    private record Part(ShardProgress progress, List<ShardSummary> shards) {}

    /** For a view that has read nothing. */
    public static Checkpoint first(int shards, String logId) {
        return new Checkpoint(
                0,
                logId,
                IntStream.range(0, shards)
                        .mapToObj(shard -> new ShardCheckpoint(ShardProgress.START, ShardSummary.empty(shard)))
                        .toList());
    }

    public long sum(ToLongFunction<ShardSummary> figure) {
        return shards.stream().map(ShardCheckpoint::summary).mapToLong(figure).sum();
    }

    public byte[] write() {
        var parts = new LinkedHashMap<ShardProgress, Part>();
        shards.forEach(
                shard -> parts.computeIfAbsent(shard.progress(), progress -> new Part(progress, new ArrayList<>()))
                        .shards()
                        .add(shard.summary()));
        return JSON.writeValueAsBytes(new Stored(FORMAT, stamp, logId, List.copyOf(parts.values())));
    }

    public static Checkpoint read(byte[] json) {
        Stored stored = JSON.readValue(json, Stored.class);
        if (stored.format() != FORMAT) {
            throw new IllegalStateException(
                    "Checkpoint format %d is from a newer Jetlane; upgrade this member".formatted(stored.format()));
        }
        return new Checkpoint(
                stored.stamp(),
                stored.logId(),
                stored.parts().stream()
                        .flatMap(part ->
                                part.shards().stream().map(shard -> new ShardCheckpoint(part.progress(), shard)))
                        .sorted(Comparator.comparingInt(ShardCheckpoint::shard))
                        .toList());
    }

    /** The newest word on each shard, in the order of the shards; empty for no checkpoints. */
    public static Optional<Checkpoint> newest(Collection<Checkpoint> checkpoints) {
        List<Checkpoint> inOrder = checkpoints.stream()
                .sorted(Comparator.comparingLong(Checkpoint::stamp))
                .toList();
        var shards = new TreeMap<Integer, ShardCheckpoint>();
        inOrder.forEach(checkpoint -> checkpoint.shards.forEach(shard -> shards.put(shard.shard(), shard)));
        return inOrder.stream()
                .reduce((earlier, later) -> later)
                .map(last -> new Checkpoint(last.stamp, last.logId, List.copyOf(shards.values())));
    }

    /** Where reading must start so that none of these shards misses anything. */
    public ShardProgress least() {
        return shards.stream()
                .map(ShardCheckpoint::progress)
                .distinct()
                .reduce(ShardProgress::least)
                .orElseThrow();
    }

    public ShardProgress furthest() {
        return shards.stream()
                .map(ShardCheckpoint::progress)
                .distinct()
                .reduce(ShardProgress::furthest)
                .orElseThrow();
    }

    /** The same shards, each at another place. Equal places are moved once. */
    public Checkpoint moved(UnaryOperator<ShardProgress> move) {
        var moves = new HashMap<ShardProgress, ShardProgress>();
        return new Checkpoint(
                stamp,
                logId,
                shards.stream()
                        .map(shard ->
                                new ShardCheckpoint(moves.computeIfAbsent(shard.progress(), move), shard.summary()))
                        .toList());
    }

    /** Has every shard finish a replay or discard that only some had begun. */
    public Checkpoint withLettersAgreed() {
        LetterCursor latest = shards.stream()
                .map(shard -> shard.progress().letters())
                .reduce(LetterCursor::furthest)
                .orElseThrow();
        return moved(progress -> {
            LetterCursor own = progress.letters();
            long position = latest.replay() ? own.openFrom(latest.topicId()) : latest.end();
            return progress.withLetters(own.order() == latest.order() ? own : latest.at(position));
        });
    }
}
