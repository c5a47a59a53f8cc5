package dev.jetlane.api;

import java.time.Instant;
import java.util.Optional;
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

    /** The page of a view's rows that the query parameters {@code limit} and {@code after} select. */
    <R> Page<R> page(View<R> view);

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
