package dev.jetlane.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.jetlane.engine.event.Activity;
import dev.jetlane.engine.event.Item;
import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.operator.Frontier;
import dev.jetlane.engine.operator.Output;
import dev.jetlane.engine.plan.Plan;
import dev.jetlane.engine.shard.Commit;
import dev.jetlane.engine.shard.Router;
import dev.jetlane.engine.shard.Shard;
import dev.jetlane.engine.shard.ShardGroup;
import dev.jetlane.engine.stored.Checkpoint;
import dev.jetlane.engine.stored.Entry;
import dev.jetlane.engine.stored.PartitionPosition;
import dev.jetlane.engine.stored.ShardCheckpoint;
import dev.jetlane.engine.stored.ShardProgress;
import dev.jetlane.engine.stored.TopicPosition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One view or window, as a single shard. It commits after every record, so its states make the same trip through bytes as on a member. */
final class Folding<E> {
    private final Plan<E> plan;
    private final Router<E> router;
    private final ShardGroup<E> shard;

    private final NavigableMap<String, byte[]> rows = new TreeMap<>();
    private final Map<List<Object>, DeadLetter> failures = new LinkedHashMap<>();
    private final List<DeadLetter> letters = new ArrayList<>();
    private long newest = Long.MIN_VALUE;

    Folding(Plan<E> plan) {
        plan.check();
        this.plan = plan;

        List<TopicPosition> inputs = plan.topics().stream()
                .map(topic -> new TopicPosition(topic, "", 0, 0, List.of(PartitionPosition.at(0))))
                .toList();
        Checkpoint start =
                Checkpoint.first(1, "").moved(none -> new ShardProgress(inputs, none.letters(), none.watermark()));
        var activity = new Activity();
        ShardCheckpoint only = start.shards().get(0);
        this.router = new Router<>(plan, 0, only.progress(), new int[1], activity);
        var shards = List.of(new Shard<>(plan.operation().operator(only, null, 1, activity), only, Shard.LOG_SLACK));
        this.shard = new ShardGroup<>(
                plan,
                0,
                shards,
                start,
                (input, partition, from, to, reader) -> {
                    throw new IllegalStateException("A shard that is always careful reads nothing again");
                },
                activity,
                Integer.MAX_VALUE);
    }

    Plan<E> plan() {
        return plan;
    }

    NavigableMap<String, byte[]> rows() {
        return rows;
    }

    /** Those for records, and then those for states that give no row or result. */
    Stream<DeadLetter> deadLetters() {
        return Stream.concat(letters.stream(), failures.values().stream());
    }

    void add(SourceRecord record, long now) {
        Item<E> item = router.read(record, now);
        shard.accept(List.of(item), now);
        router.marks().forEach(shard::accept);
        newest = item instanceof Item.Event<E> event ? Math.max(newest, event.time()) : newest;
    }

    /**
     * As on a member, event time follows the newest event, moves with the clock while none comes, and never passes it.
     *
     * @return what is to be published
     */
    List<Output> commit(long now, long quietMillis) {
        newest = newest == Long.MIN_VALUE ? newest : newest + quietMillis;
        shard.advance(new Frontier(Math.min(newest, now), now, Long.MAX_VALUE));
        Commit commit = shard.stage(now);
        commit.letters()
                .forEach(letter -> letters.add(new DeadLetter(
                        plan.name(),
                        text(letter.source().key()),
                        requireNonNullElse(text(letter.source().value()), ""),
                        letter.reason())));
        commit.writes().forEach(write -> write.changes().entries().forEach(this::show));
        return commit.writes().stream()
                .flatMap(write -> write.changes().outputs().stream())
                .toList();
    }

    private void show(Entry entry) {
        rows.compute(entry.key(), (key, old) -> entry.json());
        String failure = entry.notes().failure();
        failures.compute(
                List.of(entry.key(), entry.slice()),
                (key, old) -> failure == null ? null : new DeadLetter(plan.name(), entry.key(), "", failure));
    }

    static @Nullable String text(byte @Nullable [] bytes) {
        return bytes == null ? null : new String(bytes, UTF_8);
    }
}
