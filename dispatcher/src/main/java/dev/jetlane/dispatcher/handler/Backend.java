package dev.jetlane.dispatcher.handler;

import dev.jetlane.api.Page;
import dev.jetlane.api.Refusal;
import dev.jetlane.binding.JsonReader;
import dev.jetlane.binding.index.IndexPlan;
import dev.jetlane.binding.index.RowIndex;
import dev.jetlane.refusal.Refused;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What handlers reach outside themselves. Called on many threads at once. */
public interface Backend {
    /** The view's row under the key. {@link Refused} as unavailable where a missing row cannot be trusted yet. */
    <R> @Nullable R find(String view, String key, JsonReader<R> reader);

    /** Up to {@code limit} rows whose keys follow {@code after}. May be refused likewise. */
    <R> Page<R> page(String view, @Nullable String after, int limit, JsonReader<R> reader);

    /** Every row once. Reading it may be refused likewise. */
    <R> Stream<R> scan(String view, JsonReader<R> reader);

    List<RowIndex> indexes(String view);

    /** The page of a plan that was made from the view's {@link #indexes}. May be refused likewise. */
    <R> Page<R> select(String view, IndexPlan plan, JsonReader<R> reader);

    /** The whole answer to a SELECT. {@link Refused} where it reads other views than these, or is too large. */
    SqlRows sql(String query, List<@Nullable Object> parameters, Set<String> views);

    /**
     * Completes once the broker has the events. Fails with {@link Refused} where surely none was sent, unless it
     * timed out; that and any other failure mean that the outcome is unknown.
     */
    CompletableFuture<?> publish(List<Event> events);

    /**
     * Has a view decide a command, and returns the event as JSON once it is committed. A command with the id of an earlier
     * one for its key gets that one's answer. Throws the view's {@link Refusal}, or {@link Refused} as timed out where the
     * outcome is unknown.
     *
     * @param repeatable whether the id is the caller's own, and so may come again for a day
     */
    byte[] ask(String view, String key, String id, boolean repeatable, String name, byte[] command);

    record SqlRows(List<String> columns, List<List<@Nullable Object>> rows) {}

    /** An event that a handler published. */
    record Event(String topic, @Nullable String key, byte[] value) {}
}
