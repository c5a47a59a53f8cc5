package dev.jetlane.engine.operator;

import dev.jetlane.api.Functions;
import dev.jetlane.api.spec.TimeRules;
import dev.jetlane.api.spec.ViewBody;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.JsonReader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What all shards of a view with handlers share. Thread-safe. */
public final class HandlerRules<S> {
    final Binding binding;
    final Functions.Create<S> create;
    final Functions.@Nullable Handle<S, String> timer;

    /** By branch: the handlers, and then those of the decisions. */
    final List<Functions.Handle<S, Object>> handlers;

    final int firstDecision;
    final Map<String, Decider<S>> deciders = new LinkedHashMap<>();

    private final Folder<Consumer<S>, S> folder;

    /** The event is read back from its JSON before it is applied, as a rebuild would read it. */
    record Decider<S>(
            JsonReader<?> commands,
            Functions.Decide<S, Object, ?> decide,
            String topic,
            JsonReader<?> events,
            Functions.Handle<S, Object> apply) {}

    @SuppressWarnings("unchecked") // Each function is given only what its own reader made.
    private HandlerRules(ViewBody.Handled<S, ?> body, Binding binding) {
        this.binding = binding;
        this.create = body.create();
        this.timer = body.timer();
        this.firstDecision = body.handlers().size();
        this.folder = StateFolder.folding(
                body.create(), (state, change, arrival) -> change.accept(state), body.row()::from, binding);
        this.handlers = Stream.concat(
                        body.handlers().stream(), body.decisions().stream().map(ViewBody.Decision::handler))
                .map(handler -> (Functions.Handle<S, Object>) handler.handle())
                .toList();
        for (ViewBody.Decision<S, ?, ?> decision : body.decisions()) {
            deciders.put(
                    decision.name(),
                    new Decider<>(
                            binding.rows(decision.command()),
                            (Functions.Decide<S, Object, ?>) decision.decide(),
                            decision.topic(),
                            binding.input(decision.event(), TimeRules.UNDECLARED),
                            (Functions.Handle<S, Object>) decision.apply()));
        }
    }

    public static <S> HandlerRules<S> of(ViewBody.Handled<S, ?> body, Binding binding) {
        return new HandlerRules<>(body, binding);
    }

    public Folder<Consumer<S>, S> folder() {
        return folder;
    }
}
