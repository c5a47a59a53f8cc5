package dev.jetlane.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.jetlane.api.Page;
import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.JsonReader;
import dev.jetlane.dispatcher.handler.Backend;
import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.plan.Plan;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The event side of a test: topics of one partition each, the views and windows that read them, and the clock. */
final class KitBackend implements Backend {
    private final List<Folding<?>> foldings = new ArrayList<>();
    private final Map<String, List<Published>> topics = new HashMap<>();

    private Instant now = Instant.parse("2026-01-01T00:00:00Z");

    KitBackend(List<FoldSpec<?>> specs, Binding binding) {
        specs.forEach(spec -> foldings.add(new Folding<>(Plan.of(spec, binding))));
    }

    Instant now() {
        return now;
    }

    void advanceTo(Instant time) {
        if (time.isBefore(now)) {
            throw new IllegalArgumentException("The clock is at %s and cannot go back to %s".formatted(now, time));
        }
        long quiet = Duration.between(now, time).toMillis();
        now = time;
        foldings.forEach(folding -> commit(folding, quiet));
    }

    void append(String topic, @Nullable String key, byte @Nullable [] value) {
        List<Published> log = topics.computeIfAbsent(topic, name -> new ArrayList<>());
        var record = new SourceRecord(
                0, 0, 0, log.size(), now.toEpochMilli(), key == null ? null : key.getBytes(UTF_8), value);
        log.add(new Published(key, requireNonNullElse(Folding.text(value), ""), now));
        // Every reader has the record before any publishes, so that each gets a topic's records in order.
        List<Folding<?>> readers = foldings.stream()
                .filter(folding -> folding.plan().topics().contains(topic))
                .toList();
        readers.forEach(folding -> folding.add(record, now.toEpochMilli()));
        readers.forEach(folding -> commit(folding, 0));
    }

    private void commit(Folding<?> folding, long quietMillis) {
        folding.commit(now.toEpochMilli(), quietMillis)
                .forEach(output -> append(output.topic(), output.key(), output.value()));
    }

    List<Published> published(String topic) {
        return List.copyOf(topics.getOrDefault(topic, List.of()));
    }

    List<DeadLetter> deadLetters() {
        return foldings.stream().flatMap(Folding::deadLetters).toList();
    }

    /** The rows of the version that was declared last. */
    NavigableMap<String, byte[]> rows(String view) {
        return foldings.stream()
                .filter(folding ->
                        folding.plan().keepsRows() && folding.plan().name().equals(view))
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> new IllegalArgumentException(
                        "View '%s' is not declared; pass its application to TestKit.of too".formatted(view)))
                .rows();
    }

    @Override
    public <R> @Nullable R find(String view, String key, JsonReader<R> reader) {
        byte[] row = rows(view).get(key);
        return row == null ? null : reader.read(row);
    }

    @Override
    public <R> Page<R> page(String view, @Nullable String after, int limit, JsonReader<R> reader) {
        List<Map.Entry<String, byte[]>> found =
                rows(view).tailMap(after == null ? "" : after, false).entrySet().stream()
                        .limit(limit + 1L)
                        .toList();
        return new Page<>(
                found.stream()
                        .limit(limit)
                        .map(row -> reader.read(row.getValue()))
                        .toList(),
                found.size() > limit ? found.get(limit - 1).getKey() : null);
    }

    @Override
    public CompletableFuture<?> publish(List<Event> events) {
        events.forEach(event -> append(event.topic(), event.key(), event.value()));
        return CompletableFuture.completedFuture(events.size());
    }
}
