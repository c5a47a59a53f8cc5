package dev.jetlane.dispatcher.handler;

import dev.jetlane.api.View;
import dev.jetlane.api.spec.ServiceSpec;
import dev.jetlane.api.spec.TimeRules;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.JsonReader;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The views that one service version may read, with readers for its own row and body types. Thread-safe. */
final class ServiceReaders {

    final Binding binding = new Binding();

    final ServiceQueries queries;

    private final Backend backend;
    private final Set<String> declared;
    private final Map<String, Class<?>> eventTypes;
    private final Map<Class<?>, JsonReader<?>> rowReaders = new ConcurrentHashMap<>();
    private final Map<Class<?>, JsonReader<?>> bodyReaders = new ConcurrentHashMap<>();

    ServiceReaders(ServiceSpec spec, Backend backend) {
        this.backend = backend;
        this.eventTypes = spec.eventTypes();
        declared = spec.reads().stream().map(View::name).collect(Collectors.toSet());
        queries = new ServiceQueries(spec.name(), this, backend, declared);
        // Making a reader is slow, and the first caller should not pay for it.
        for (View<?> view : spec.reads()) {
            rowReaders.put(view.rowType(), binding.rows(view.rowType()));
        }
    }

    <R> @Nullable R find(View<R> view, String key) {
        return backend.find(view.name(), key, reader(view));
    }

    <T> T body(Class<T> type, byte[] json) {
        return type.cast(bodyReaders
                .computeIfAbsent(type, body -> binding.input(body, TimeRules.UNDECLARED))
                .read(json));
    }

    Class<?> eventType(View<?> view, String command) {
        return eventTypes.getOrDefault(view.name() + " " + command, Object.class);
    }

    <E> E ask(View<?> view, String key, String id, boolean repeatable, Object command, Class<E> eventType) {
        requireDeclared(view);
        return reader(eventType)
                .read(backend.ask(
                        view.name(), key, id, repeatable, command.getClass().getSimpleName(), binding.json(command)));
    }

    <R> JsonReader<R> reader(View<R> view) {
        requireDeclared(view);
        return reader(view.rowType());
    }

    @SuppressWarnings("unchecked") // Each reader is kept under the class that it reads.
    <R> JsonReader<R> reader(Class<R> type) {
        JsonReader<?> reader = rowReaders.get(type);
        return (JsonReader<R>) (reader != null ? reader : rowReaders.computeIfAbsent(type, binding::rows));
    }

    void requireDeclared(View<?> view) {
        if (!declared.contains(view.name())) {
            throw new IllegalStateException(
                    "View '%s' is not declared; add it to the service with reading(...)".formatted(view.name()));
        }
    }
}
