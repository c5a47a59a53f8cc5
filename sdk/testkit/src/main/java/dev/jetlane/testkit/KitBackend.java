package dev.jetlane.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.jetlane.api.Page;
import dev.jetlane.api.View;
import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.api.spec.ViewBody;
import dev.jetlane.api.spec.ViewCycles;
import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.JsonReader;
import dev.jetlane.binding.index.IndexPlan;
import dev.jetlane.binding.index.PageRows;
import dev.jetlane.binding.index.RowIndex;
import dev.jetlane.binding.index.RowPosition;
import dev.jetlane.dispatcher.handler.Backend;
import dev.jetlane.engine.erasure.ErasureRules;
import dev.jetlane.engine.event.AskedCommand;
import dev.jetlane.engine.operator.Output;
import dev.jetlane.engine.plan.OwnTopics;
import dev.jetlane.engine.plan.Plan;
import dev.jetlane.refusal.Refused;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The event side of a test: topics of one partition each, the views and windows that read them, and the clock. */
final class KitBackend implements Backend {
    private static final int MAX_RECORDS_AT_ONCE = 1_000_000;
    private static final String CURSOR = "after:";

    private final List<Folding<?>> foldings = new ArrayList<>();
    private final List<FoldSpec> specs;
    private final Map<String, List<Published>> topics = new HashMap<>();
    private final Map<String, ViewSpec<?>> activeViews = new HashMap<>();
    private final Map<String, List<RowIndex>> indexes = new HashMap<>();
    private Instant now = Instant.parse("2026-01-01T00:00:00Z");

    private record Names(String loop) implements OwnTopics {
        @Override
        public String changesOf(String view) {
            return Folding.changesOf(view);
        }
    }

    /** Of a view's versions, the one that was declared last is active. */
    KitBackend(List<FoldSpec> specs, Binding binding) {
        this.specs = specs;
        for (int i = 0; i < specs.size(); i++) {
            FoldSpec spec = specs.get(i);
            boolean last = specs.subList(i + 1, specs.size()).stream()
                    .noneMatch(later -> later.name().equals(spec.name()));
            foldings.add(new Folding<>(Plan.of(spec, new Names("_loop." + i), binding), spec.version(), last));
        }
        var sources = new HashMap<String, List<String>>();
        for (FoldSpec spec : specs) {
            if (spec instanceof ViewSpec<?> view) {
                activeViews.put(view.name(), view);
                indexes.put(view.name(), RowIndex.allOf(view.name(), view.view().rowType(), view.indexes()));
                view.body().sources().forEach(source -> {
                    serving(source.name());
                    sources.computeIfAbsent(view.name(), any -> new ArrayList<>())
                            .add(source.name());
                });
            }
        }
        ViewCycles.requireNone(sources);
    }

    Instant now() {
        return now;
    }

    /** Stops wherever something is due, so that timers fire in their order and at their times. */
    void advanceTo(Instant time) {
        if (time.isBefore(now)) {
            throw new IllegalArgumentException("The clock is at %s and cannot go back to %s".formatted(now, time));
        }
        do {
            long from = now.toEpochMilli();
            long due = foldings.stream()
                    .mapToLong(Folding::waitsUntil)
                    .filter(until -> until > from)
                    .min()
                    .orElse(Long.MAX_VALUE);
            now = due < time.toEpochMilli() ? Instant.ofEpochMilli(due) : time;
            settle(new ArrayDeque<>(), now.toEpochMilli() - from);
        } while (now.isBefore(time));
    }

    void append(String topic, @Nullable String key, byte @Nullable [] value) {
        settle(new ArrayDeque<>(List.of(new Output(topic, key, value, Map.of()))), 0);
    }

    /** Hands the records, and all that follows from them, to their readers. Timers fire only while none is on its way. */
    private void settle(Queue<Output> records, long quietMillis) {
        long time = now.toEpochMilli();
        long quiet = quietMillis;
        int count = 0;
        do {
            for (Output record = records.poll(); record != null; record = records.poll()) {
                List<Published> log = topics.computeIfAbsent(record.topic(), name -> new ArrayList<>());
                log.add(new Published(record.key(), requireNonNullElse(Folding.text(record.value()), ""), now));
                for (Folding<?> folding : foldings) {
                    if (folding.add(record, log.size() - 1, time)) {
                        records.addAll(folding.commit(time, 0, false));
                    }
                }
                count++;
                requireEnd(count);
            }
            for (Folding<?> folding : foldings) {
                records.addAll(folding.commit(time, quiet, records.isEmpty()));
            }
            quiet = 0;
            requireEnd(++count);
        } while (!records.isEmpty() || foldings.stream().anyMatch(Folding::hasChanges));
    }

    private static void requireEnd(int steps) {
        if (steps > MAX_RECORDS_AT_ONCE) {
            throw new IllegalStateException(
                    "The views go on publishing to one another, or setting timers that are due, for ever");
        }
    }

    @Override
    public byte[] ask(String view, String key, String id, boolean repeatable, String name, byte[] command) {
        Folding<?> folding = serving(view);
        AskedCommand.Answer answer =
                folding.decide(AskedCommand.of(key, id, repeatable, name, command), now.toEpochMilli());
        settle(new ArrayDeque<>(folding.commit(now.toEpochMilli(), 0, false)), 0);
        return answer.event();
    }

    void erase(String name, String key) {
        List<FoldSpec> versions =
                specs.stream().filter(spec -> spec.name().equals(name)).toList();
        if (versions.isEmpty()) {
            throw new IllegalArgumentException("No view or window is named '%s'".formatted(name));
        }
        for (FoldSpec spec : versions) {
            ViewBody<?> body = spec instanceof ViewSpec<?> view ? view.body() : null;
            ErasureRules.requireKey(key, body instanceof ViewBody.Windowed);
            if (body != null && !body.sources().isEmpty()) {
                throw new IllegalArgumentException(ErasureRules.followsSources(
                        name, body.sources().stream().map(View::name).toList()));
            }
        }
        foldings.stream()
                .filter(folding -> folding.plan().name().equals(name))
                .forEach(folding -> folding.erase(key, now.toEpochMilli()));
        settle(new ArrayDeque<>(), 0);
    }

    List<Published> published(String topic) {
        return List.copyOf(topics.getOrDefault(topic, List.of()));
    }

    List<DeadLetter> deadLetters() {
        return foldings.stream().flatMap(Folding::deadLetters).toList();
    }

    NavigableMap<String, byte[]> rows(String view) {
        return serving(view).rows();
    }

    private Folding<?> serving(String view) {
        return foldings.stream()
                .filter(folding -> folding.serves(view))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "View '%s' is not declared; pass its application to TestKit.of too".formatted(view)));
    }

    @Override
    public <R> @Nullable R find(String view, String key, JsonReader<R> reader) {
        byte[] row = rows(view).get(key);
        return row == null ? null : reader.read(row);
    }

    @Override
    public <R> Page<R> page(String view, @Nullable String after, int limit, JsonReader<R> reader) {
        String last = after == null ? "" : keyIn(after);
        var page = new PageRows<String, byte[]>(Comparator.naturalOrder(), limit, json -> json.length);
        rows(view).tailMap(last, false).forEach(page::add);
        return read(
                page,
                key -> Base64.getUrlEncoder().withoutPadding().encodeToString((CURSOR + key).getBytes(UTF_8)),
                reader);
    }

    /** A cursor is no key, as on a member. */
    private static String keyIn(String cursor) {
        try {
            String text = new String(Base64.getUrlDecoder().decode(cursor), UTF_8);
            if (text.startsWith(CURSOR)) {
                return text.substring(CURSOR.length());
            }
        } catch (IllegalArgumentException malformed) {
            // Refused below.
        }
        throw Refused.invalid("'after' is not a cursor; use the next of the page before");
    }

    @Override
    public <R> Page<R> select(String view, IndexPlan plan, JsonReader<R> reader) {
        PageRows<RowPosition, byte[]> page = plan.page(json -> json.length);
        rows(view)
                .forEach((key, json) ->
                        Optional.ofNullable(plan.place(key, json, 0)).ifPresent(place -> page.add(place, json)));
        return read(page, RowPosition::cursor, reader);
    }

    private static <P, R> Page<R> read(PageRows<P, byte[]> page, Function<P, String> cursor, JsonReader<R> reader) {
        return new Page<>(
                page.rows().values().stream().map(reader::read).toList(),
                page.hasMore() ? cursor.apply(page.rows().lastKey()) : null);
    }

    @Override
    public <R> Stream<R> scan(String view, JsonReader<R> reader) {
        return List.copyOf(rows(view).values()).stream().map(reader::read);
    }

    @Override
    public List<RowIndex> indexes(String view) {
        return indexes.getOrDefault(view, List.of());
    }

    @Override
    public SqlRows sql(String query, List<@Nullable Object> parameters, Set<String> declared) {
        var sources = new HashMap<String, KitSql.Source>();
        activeViews.forEach(
                (name, spec) -> sources.put(name, new KitSql.Source(spec.view().rowType(), rows(name))));
        return KitSql.run(query, parameters, sources, declared);
    }

    @Override
    public CompletableFuture<?> publish(List<Event> events) {
        events.forEach(event -> append(event.topic(), event.key(), event.value()));
        return CompletableFuture.completedFuture(events.size());
    }
}
