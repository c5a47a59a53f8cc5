package dev.jetlane.engine.operator;

import dev.jetlane.binding.Unreadable;
import dev.jetlane.engine.stored.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Runs one shard's handlers on their keys' states, and gathers what they publish until the next staging. */
final class HandlerRunner<S> {
    private final HandlerRules<S> rules;
    private final Cells<Consumer<S>, S> cells;
    private List<Output> outputs = new ArrayList<>();

    HandlerRunner(HandlerRules<S> rules, Cells<Consumer<S>, S> cells) {
        this.rules = rules;
        this.cells = cells;
    }

    /** Where the handler fails, this changes nothing and throws {@link Unreadable}. */
    void run(Cell<S> cell, HandlerContext context, Consumer<S> handler) {
        cells.changeCarefully(cell, before -> {
            S state = before == null ? rules.create.create() : before;
            handler.accept(state);
            return state;
        });
        if (context.deleted) {
            cell.state = null;
            cell.copy = null;
        }
        cell.notes = Entry.Notes.NONE.with(context.deleted ? List.of() : context.timers);
        if (!context.isMuted()) {
            outputs.addAll(context.outputs);
        }
    }

    void publish(Output output) {
        outputs.add(output);
    }

    List<Output> outputs() {
        return outputs;
    }

    void release() {
        outputs = new ArrayList<>();
    }
}
