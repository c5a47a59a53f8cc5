package dev.jetlane.cluster.jobs;

import dev.jetlane.api.Page;
import dev.jetlane.binding.JsonReader;
import dev.jetlane.binding.index.IndexPlan;
import dev.jetlane.binding.index.RowIndex;
import dev.jetlane.cluster.member.ClusterFailures;
import dev.jetlane.cluster.sql.ViewQueries;
import dev.jetlane.cluster.views.ViewCatalog;
import dev.jetlane.dispatcher.handler.Backend;
import dev.jetlane.engine.event.AskedCommand;
import dev.jetlane.messaging.Publisher;
import dev.jetlane.refusal.Refused;
import dev.jetlane.sql.SqlTable;
import dev.jetlane.views.rows.Row;
import dev.jetlane.views.rows.RowPage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives handlers the rows of each view's active version, and the broker to publish to. */
public record ViewBackend(ViewCatalog views, ViewQueries queries, Publisher publisher) implements Backend {
    /** A little less than a request may take, so that its caller is told why. */
    private static final Duration ASKING = Duration.ofSeconds(9);

    @Override
    public <R> @Nullable R find(String view, String key, JsonReader<R> reader) {
        try {
            Row row = views.rows(view).get(key);
            return row == null ? null : row.read(reader);
        } catch (RuntimeException e) {
            throw translated(e);
        }
    }

    @Override
    public <R> Page<R> page(String view, @Nullable String after, int limit, JsonReader<R> reader) {
        return read(reading(() -> views.rows(view).page(after, limit, null)), reader);
    }

    @Override
    public <R> Stream<R> scan(String view, JsonReader<R> reader) {
        Supplier<@Nullable Row> next = reading(() -> views.rows(view).scan());
        // Not Stream.generate, which a parallel stream would call on several threads.
        Supplier<Optional<Row>> step = () -> reading(() -> Optional.ofNullable(next.get()));
        return Stream.iterate(step.get(), Optional::isPresent, before -> step.get())
                .map(row -> row.orElseThrow().read(reader));
    }

    @Override
    public List<RowIndex> indexes(String view) {
        return views.indexes(view, null);
    }

    @Override
    public <R> Page<R> select(String view, IndexPlan plan, JsonReader<R> reader) {
        return read(reading(() -> views.rows(view).select(plan)), reader);
    }

    @Override
    public SqlRows sql(String query, List<@Nullable Object> parameters, Set<String> declared) {
        SqlTable table = reading(() -> queries.selectHere(query, parameters, declared));
        return new SqlRows(table.names(), table.rows());
    }

    private static <R> Page<R> read(RowPage page, JsonReader<R> reader) {
        return new Page<>(
                page.rows().stream().map(row -> row.getValue().read(reader)).toList(), page.next());
    }

    private static <T> T reading(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            throw translated(e);
        }
    }

    /** One topic after another, so that a refusal of the first is known to have sent nothing. */
    @Override
    public CompletableFuture<?> publish(List<Event> events) {
        var byTopic = new LinkedHashMap<String, List<dev.jetlane.messaging.Event>>();
        for (Event event : events) {
            byTopic.computeIfAbsent(event.topic(), any -> new ArrayList<>())
                    .add(new dev.jetlane.messaging.Event(event.key(), event.value()));
        }
        CompletableFuture<?> sent = CompletableFuture.completedFuture(null);
        for (var topic : byTopic.entrySet()) {
            sent = sent.thenCompose(any -> publisher.publishAsync(topic.getKey(), topic.getValue()));
        }
        return sent.exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                failure.getCause() instanceof Refused refusal && refusal.reason() == Refused.Reason.UNAVAILABLE
                        // The publisher says this also of a write that may yet land.
                        ? Refused.timedOut("%s", refusal.getMessage())
                        : failure));
    }

    @Override
    public byte[] ask(String view, String key, String id, boolean repeatable, String name, byte[] command) {
        return views.ask(view, AskedCommand.of(key, id, repeatable, name, command), ASKING)
                .event();
    }

    private static RuntimeException translated(RuntimeException failure) {

        return ClusterFailures.isPassing(failure) ? Refused.unavailable("The cluster is changing; try again") : failure;
    }
}
