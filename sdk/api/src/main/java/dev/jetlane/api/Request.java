package dev.jetlane.api;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a handler sees. Valid only while the handler runs, and only on its thread. */
public interface Request {
    /** The decoded path after the service's name; empty where there is none. */
    String key();

    Optional<String> query(String name);

    /** A request header, whatever its letter case. Credentials are not passed on. */
    Optional<String> header(String name);

    /** Who is calling; empty unless the request has a valid token that may call this service. */
    Optional<Caller> caller();

    /** Reads the JSON body by the same rules as events. A body that does not fit answers 400 with the cause. */
    <T> T body(Class<T> type);

    /** When the gateway took the request. Use it in place of the clock, so that a repeated request answers alike. */
    Instant time();

    /** Looks up a row of a view that the service declared with {@code reading}. The view trails its topic. */
    <R> Optional<R> find(View<R> view, String key);

    /**
     * The page of a view's rows that the query parameters {@code limit} and {@code after} select; without them, the first
     * thousand. A handler that reads only those, and does not pass the page or its cursor on, is run again with every row.
     * That is a 500 in a POST that may run only once, and past 100,000 rows: use {@link #scan}.
     */
    <R> Page<R> page(View<R> view);

    /**
     * Like {@link #page}, of the rows that the caller chooses by indexed fields, with the query parameters {@code FIELD},
     * {@code FIELD.min}, {@code FIELD.max} and {@code sort}. A field with no index answers 400.
     */
    <R> Page<R> select(View<R> view);

    /** Like {@link #page}, of the rows that the handler chooses by indexed fields. */
    <R> Page<R> select(View<R> view, Query query);

    /** Every row once, in no order. Rows are fetched as the stream is read, so use it up before the handler returns. */
    <R> Stream<R> scan(View<R> view);

    /**
     * Runs a SELECT over the views that the service declared. An answer of more than 100,000 rows is an error, never cut short.
     *
     * @param rowType has the columns as its fields; or is the type of the one column, such as {@code Long}, where a NULL gives a
     *     null; or is the view's row type, for {@code SELECT this}
     * @param parameters one for each {@code ?}. They are bound, and never become part of the query's text
     */
    <R> List<R> sql(Class<R> rowType, String query, @Nullable Object... parameters);

    /**
     * Publishes an event once the handler has returned; nothing is published if it throws. The caller is answered
     * after the broker has acknowledged it. A string goes as UTF-8, bytes as they are, anything else as JSON.
     */
    void publish(String topic, @Nullable String key, Object event);

    /**
     * Has a view decide a command for a key, in a POST, PUT or DELETE. Returns once the event is committed, so a read that follows sees it.
     * A request that repeats an {@code Idempotency-Key} within a day gets the first answer, for the same caller, key and kind of command.
     *
     * @return the event: of its declared class where this jar declares the view, and otherwise as a map
     * @throws Refusal as the view threw it
     */
    @SuppressWarnings("TypeParameterUnusedInFormals") // A view's type names only its rows.
    <E> E ask(View<?> view, String key, Object command);

    /** Like the other {@code ask}, and reads the event into a class of the caller's. */
    <E> E ask(View<?> view, String key, Object command, Class<E> eventType);
}
