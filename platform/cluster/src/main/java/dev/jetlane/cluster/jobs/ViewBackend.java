package dev.jetlane.cluster.jobs;

import dev.jetlane.api.Page;
import dev.jetlane.binding.JsonReader;
import dev.jetlane.cluster.member.ClusterFailures;
import dev.jetlane.cluster.views.ViewCatalog;
import dev.jetlane.dispatcher.handler.Backend;
import dev.jetlane.engine.event.AskedCommand;
import dev.jetlane.messaging.Publisher;
import dev.jetlane.refusal.Refused;
import dev.jetlane.views.rows.Row;
import dev.jetlane.views.rows.RowPage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Gives handlers the rows of each view's active version, and the broker to publish to. */
public record ViewBackend(ViewCatalog views, Publisher publisher) implements Backend {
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
        try {
            RowPage page = views.rows(view).page(after, limit, null);
            return new Page<>(
                    page.rows().stream().map(row -> row.getValue().read(reader)).toList(), page.next());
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
