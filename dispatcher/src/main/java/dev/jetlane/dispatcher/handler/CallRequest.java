package dev.jetlane.dispatcher.handler;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.api.Caller;
import dev.jetlane.api.Page;
import dev.jetlane.api.Query;
import dev.jetlane.api.Refusal;
import dev.jetlane.api.Request;
import dev.jetlane.api.View;
import dev.jetlane.api.spec.Names;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.binding.index.RowQuery;
import dev.jetlane.dispatcher.message.Call;
import dev.jetlane.dispatcher.message.Identity;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A call as its handler sees it. Collects what the handler publishes. */
final class CallRequest implements Request {

    private static final int MAX_IDEMPOTENCY_KEY = 255;

    private final Call call;
    private final boolean rehearsed;
    private final Map<List<String>, Integer> asked = new HashMap<>();
    private final ServiceReaders resources;
    private final CallPages pages;
    private final List<Backend.Event> published = new ArrayList<>();

    CallRequest(Call call, ServiceReaders resources, CallPages pages, boolean rehearsed) {
        this.pages = pages;
        this.rehearsed = rehearsed;
        this.call = call;
        this.resources = resources;
    }

    List<Backend.Event> published() {
        return published;
    }

    @Override
    public String key() {
        return call.key();
    }

    @Override
    public Optional<String> query(String name) {
        return encodedQuery()
                .filter(sides -> decode(sides[0]).equals(name))
                .findFirst()
                .map(CallRequest::value);
    }

    private Stream<String[]> encodedQuery() {
        return Stream.of(call.query().split("&")).map(pair -> pair.split("=", 2));
    }

    private static String value(String[] sides) {
        return sides.length == 2 ? decode(sides[1]) : "";
    }

    @Override
    public Optional<String> header(String name) {
        List<String> headers = call.headers();
        for (int i = 0; i < headers.size(); i += 2) {
            if (headers.get(i).equalsIgnoreCase(name)) {
                return Optional.of(headers.get(i + 1));
            }
        }
        return Optional.empty();
    }

    @Override
    public Optional<Caller> caller() {
        return Optional.of(call.caller()).filter(Identity::isKnown).map(Identity::toCaller);
    }

    @Override
    public <T> T body(Class<T> type) {
        if (call.body().length == 0) {
            throw Refusal.badRequest("The request has no body; send JSON");
        }
        try {
            return resources.body(type, call.body());
        } catch (Unreadable e) {
            throw Refusal.badRequest(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public Instant time() {
        return Instant.ofEpochMilli(call.time());
    }

    @Override
    public <R> Optional<R> find(View<R> view, String key) {
        return Optional.ofNullable(resources.find(view, key));
    }

    @Override
    public <R> Page<R> page(View<R> view) {
        return select(view, Query.all());
    }

    @Override
    public <R> Page<R> select(View<R> view) {
        Map<String, List<String>> url = encodedQuery()
                .collect(Collectors.groupingBy(
                        sides -> decode(sides[0]), Collectors.mapping(CallRequest::value, Collectors.toList())));
        return pages.page(
                view, resources.queries.asked(view, url, query("after").orElse(null), limit()), isPaged());
    }

    @Override
    public <R> Page<R> select(View<R> view, Query query) {
        RowQuery rows = resources.queries.asked(
                view, query, query("after").orElse(null), query.limit().orElseGet(this::limit));
        return pages.page(view, rows, isPaged() || query.limit().isPresent());
    }

    private int limit() {
        return query("limit").map(CallRequest::pageRows).orElse(CallPages.DEFAULT_ROWS);
    }

    private boolean isPaged() {
        return query("limit").or(() -> query("after")).isPresent();
    }

    @Override
    public <R> Stream<R> scan(View<R> view) {
        return pages.scan(view);
    }

    @Override
    public <R> List<R> sql(Class<R> rowType, String query, @Nullable Object... parameters) {
        return resources.queries.sql(rowType, query, parameters);
    }

    @Override
    public void publish(String topic, @Nullable String key, Object event) {
        published.add(new Backend.Event(Names.requireTopic(topic), key, resources.binding.recordValue(event)));
    }

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The caller says what it expects.
    public <E> E ask(View<?> view, String key, Object command) {
        return (E) ask(
                view, key, command, resources.eventType(view, command.getClass().getSimpleName()));
    }

    @Override
    public <E> E ask(View<?> view, String key, Object command, Class<E> eventType) {
        if (call.method() == Call.Method.GET || rehearsed) {
            throw new IllegalStateException("Only a POST, PUT or DELETE may ask, since a GET must change nothing");
        }
        String name = command.getClass().getSimpleName();
        Optional<String> callers = header("Idempotency-Key").filter(text -> !text.isEmpty());
        if (callers.filter(text -> text.length() > MAX_IDEMPOTENCY_KEY).isPresent()) {
            throw Refusal.badRequest("The Idempotency-Key is longer than %d characters".formatted(MAX_IDEMPOTENCY_KEY));
        }
        // One request may ask the same of one key twice.
        int turn = asked.merge(List.of(view.name(), key, name), 1, Integer::sum);
        String id = name + " " + turn + callers.map(text -> owner() + text).orElseGet(() -> "#" + call.id());
        return resources.ask(view, key, id, callers.isPresent(), command, eventType);
    }

    /** Keeps apart the idempotency keys of different callers, who must not get each other's answers. */
    private String owner() {
        Identity caller = call.caller();
        return (caller.isUser() ? " user " : " token ") + caller.name().length() + " " + caller.name() + " ";
    }

    private static int pageRows(String text) {
        int rows = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
        if (rows < 1 || rows > CallPages.MAX_ROWS) {
            throw Refusal.badRequest(
                    "The limit is '%s'; use a number from 1 to %d".formatted(text, CallPages.MAX_ROWS));
        }
        return rows;
    }

    private static String decode(String encoded) {
        try {
            return URLDecoder.decode(encoded, UTF_8);
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest("'%s' in the query is not percent-encoded; write %% as %%25".formatted(encoded));
        }
    }
}
