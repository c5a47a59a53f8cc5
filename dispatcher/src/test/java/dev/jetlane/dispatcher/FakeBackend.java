package dev.jetlane.dispatcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.api.Page;
import dev.jetlane.binding.JsonReader;
import dev.jetlane.binding.index.IndexPlan;
import dev.jetlane.binding.index.RowIndex;
import dev.jetlane.dispatcher.handler.Backend;
import dev.jetlane.refusal.Refused;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Views as maps of JSON, and a list of what was published. */
final class FakeBackend implements Backend {
    final Map<String, NavigableMap<String, String>> views = new ConcurrentHashMap<>();
    final List<Event> published = new CopyOnWriteArrayList<>();
    final List<String> commandIds = new CopyOnWriteArrayList<>();
    final AtomicInteger refusedLookUps = new AtomicInteger();
    volatile CompletableFuture<?> acknowledgement = CompletableFuture.completedFuture(null);

    void put(String view, String key, String json) {
        views.computeIfAbsent(view, name -> new ConcurrentSkipListMap<>()).put(key, json);
    }

    @Override
    public <R> R find(String view, String key, JsonReader<R> reader) {
        String json = rows(view).get(key);
        return json == null ? null : reader.read(json.getBytes(UTF_8));
    }

    @Override
    public <R> Page<R> page(String view, String after, int limit, JsonReader<R> reader) {
        List<String> keys = List.copyOf(
                rows(view).tailMap(after == null ? "" : after, false).keySet());
        List<R> rows =
                keys.stream().limit(limit).map(key -> find(view, key, reader)).toList();
        return new Page<>(rows, keys.size() > limit ? keys.get(limit - 1) : null);
    }

    @Override
    public <R> Stream<R> scan(String view, JsonReader<R> reader) {
        return rows(view).keySet().stream().map(key -> find(view, key, reader));
    }

    @Override
    public List<RowIndex> indexes(String view) {
        return List.of();
    }

    @Override
    public <R> Page<R> select(String view, IndexPlan plan, JsonReader<R> reader) {
        throw new IllegalStateException("These views have no indexes");
    }

    @Override
    public SqlRows sql(String query, List<Object> parameters, Set<String> views) {
        throw new IllegalStateException("These views are no tables");
    }

    @Override
    public CompletableFuture<?> publish(List<Event> events) {
        published.addAll(events);
        return acknowledgement;
    }

    private NavigableMap<String, String> rows(String view) {
        if (!views.containsKey(view)) {
            refusedLookUps.incrementAndGet();
            throw Refused.unavailable("%s", "View '" + view + "' is restoring");
        }
        return views.get(view);
    }

    @Override
    public byte[] ask(String view, String key, String id, boolean repeatable, String name, byte[] command) {
        commandIds.add(id);
        return command;
    }
}
