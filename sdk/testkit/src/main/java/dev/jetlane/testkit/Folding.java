package dev.jetlane.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.jetlane.engine.erasure.ErasedKeys;
import dev.jetlane.engine.erasure.Erasure;
import dev.jetlane.engine.erasure.KeyDigests;
import dev.jetlane.engine.event.Activity;
import dev.jetlane.engine.event.AskedCommand;
import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.operator.Frontier;
import dev.jetlane.engine.operator.Output;
import dev.jetlane.engine.operator.Publishing;
import dev.jetlane.engine.operator.ShardSetting;
import dev.jetlane.engine.plan.Plan;
import dev.jetlane.engine.shard.Commit;
import dev.jetlane.engine.shard.Letter;
import dev.jetlane.engine.shard.Mark;
import dev.jetlane.engine.shard.Router;
import dev.jetlane.engine.shard.Shard;
import dev.jetlane.engine.shard.ShardGroup;
import dev.jetlane.engine.shard.SourceHistory;
import dev.jetlane.engine.stored.Checkpoint;
import dev.jetlane.engine.stored.Entry;
import dev.jetlane.engine.stored.PartitionPosition;
import dev.jetlane.engine.stored.ShardCheckpoint;
import dev.jetlane.engine.stored.TopicPosition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One view or window, as a single shard. It commits after every record, so its states make the same trip through bytes as on a member. */
final class Folding<E> {
    private final Plan<E> plan;
    private final boolean active;
    private final List<Router<E>> routers;
    private final ShardGroup<E> shard;
    private final NavigableMap<String, byte[]> rows = new TreeMap<>();
    private final Map<List<Object>, DeadLetter> failures = new LinkedHashMap<>();
    private final List<Letter> letters = new ArrayList<>();
    private final KeyDigests digests = new KeyDigests("the test kit".getBytes(UTF_8));
    private final ErasedKeys erased = new ErasedKeys(digests);
    private long newest = Long.MIN_VALUE;

    /** Only the active version of a view publishes. */
    Folding(Plan<E> plan, String version, boolean active) {
        plan.check();
        this.plan = plan;
        this.active = active;
        List<TopicPosition> inputs = plan.topics().stream()
                .map(topic -> new TopicPosition(topic, "", 0, 0, List.of(PartitionPosition.at(0))))
                .toList();
        Checkpoint start = Checkpoint.first(1, "").moved(none -> none.withInputs(inputs));
        ShardCheckpoint only = start.shards().get(0);
        var setting =
                new ShardSetting(only, 1, new Publishing(plan.name() + "." + version, active, null), new Activity());
        this.routers = IntStream.range(0, inputs.size())
                .mapToObj(input -> new Router<>(plan, input, only.progress(), new int[1], setting.activity()))
                .toList();
        // A shard that is always careful, and has read all there is before an erasure, has nothing to read again.
        SourceHistory none = (input, partition, from, to, reader) -> {};
        var shards = List.of(new Shard<>(plan.operation().operator(setting), only, Shard.LOG_SLACK));
        this.shard = new ShardGroup<>(plan, 0, shards, start, erased, none, setting.activity(), Integer.MAX_VALUE);
    }

    static String changesOf(String view) {
        return "_changes." + view;
    }

    Plan<E> plan() {
        return plan;
    }

    /** Whether it is the version that serves this view. */
    boolean serves(String view) {
        return active && plan.keepsRows() && plan.name().equals(view);
    }

    NavigableMap<String, byte[]> rows() {
        return rows;
    }

    /** Those for records, and then those for states that give no row or result. */
    Stream<DeadLetter> deadLetters() {
        return Stream.concat(
                letters.stream()
                        .map(letter -> new DeadLetter(
                                plan.name(),
                                text(letter.source().key()),
                                requireNonNullElse(text(letter.source().value()), ""),
                                letter.reason())),
                failures.values().stream());
    }

    /** Returns whether it reads the record's topic. */
    boolean add(Output record, long offset, long now) {
        int input = plan.topics().indexOf(record.topic());
        if (input >= 0) {
            byte[] key = record.key() == null ? null : record.key().getBytes(UTF_8);
            routers.get(input)
                    .read(
                            new SourceRecord(input, 0, 0, offset, now, key, record.value(), record.headers(), ""),
                            now,
                            (item, same, reading) -> shard.accept(List.of(item), now));
            for (Mark mark : routers.get(input).marks()) {
                shard.accept(mark);
                newest = Math.max(newest, mark.position().newest());
            }
        }
        return input >= 0;
    }

    AskedCommand.Answer decide(AskedCommand command, long now) {
        return shard.decidesCommands()
                ? requireNonNull(shard.decide(command, now))
                : AskedCommand.Answer.refusing(500, "The view '%s' decides no commands".formatted(plan.name()));
    }

    /** It takes effect with the next commit. */
    void erase(String key, long now) {
        var ends = new HashMap<String, Erasure.TopicEnd>();
        shard.positions()
                .forEach(input ->
                        ends.put(input.topic(), new Erasure.TopicEnd(input.id(), true, List.of(input.next(0)))));
        erased.add(erased.latest() + 1, new Erasure(digests.subject(key), now, ends));
        letters.removeIf(letter -> shard.isErased(letter, now));
    }

    /** When something is next due; a time that has passed says nothing. */
    long waitsUntil() {
        return shard.waitsUntil();
    }

    /**
     * As on a member, event time follows the newest event, moves with the clock while none comes, and never passes it.
     *
     * @param allRead whether no record is on its way to any view, so that timers may fire
     * @return what is to be published
     */
    List<Output> commit(long now, long quietMillis, boolean allRead) {
        newest = newest == Long.MIN_VALUE ? newest : newest + quietMillis;
        shard.advance(new Frontier(Math.min(newest, now), allRead ? now : Long.MIN_VALUE, Long.MAX_VALUE));
        Commit commit = shard.stageUnstored(now);
        letters.addAll(commit.letters());
        var outputs = new ArrayList<Output>();
        for (Commit.ShardWrite write : commit.writes()) {
            write.changes().failures().forEach(this::list);
            outputs.addAll(write.changes().outputs());
            for (Entry row : write.changes().rows()) {
                rows.compute(row.key(), (key, old) -> row.json());
                Stream.of(plan.changesTopic(), changesOf(plan.name()))
                        .filter(topic -> active && topic != null)
                        .forEach(topic -> outputs.add(new Output(topic, row.key(), row.json(), Map.of())));
            }
        }
        return outputs;
    }

    boolean hasChanges() {
        return shard.hasChanges();
    }

    private void list(Entry entry) {
        String failure = entry.notes().failure();
        failures.compute(
                List.of(entry.key(), entry.slice()),
                (key, old) -> failure == null ? null : new DeadLetter(plan.name(), entry.key(), "", failure));
    }

    static @Nullable String text(byte @Nullable [] bytes) {
        return bytes == null ? null : new String(bytes, UTF_8);
    }
}
