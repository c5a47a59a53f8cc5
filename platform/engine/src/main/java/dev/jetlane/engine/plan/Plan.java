package dev.jetlane.engine.plan;

import dev.jetlane.api.spec.Aggregation;
import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.api.spec.WindowSpec;
import dev.jetlane.binding.Binding;
import dev.jetlane.engine.event.EventReader;
import dev.jetlane.engine.operator.Folder;
import dev.jetlane.engine.operator.LatestFolder;
import dev.jetlane.engine.operator.SliceResults;
import dev.jetlane.engine.operator.Slicing;
import dev.jetlane.engine.operator.StateFolder;
import dev.jetlane.engine.operator.WindowOperator;
import java.util.List;

/**
 * A view or window, ready to run: the topics that it reads, one keyed operator, and where results go. Thread-safe.
 *
 * @param outputs the topics that its operator may publish to
 */
public record Plan<E>(String name, List<Input<E>> inputs, Operation<E> operation, List<String> outputs) {
    /** A topic, and how its records become keyed events. */
    public record Input<E>(String topic, EventReader<E> reader) {}

    /** Throws {@link IllegalArgumentException}, naming the cause, for a declaration that cannot work. */
    public static <E> Plan<E> of(FoldSpec<E> spec, Binding binding) {
        return spec instanceof ViewSpec<E, ?> view ? view(view, binding) : window((WindowSpec<E, ?, ?>) spec, binding);
    }

    public List<String> topics() {
        return inputs.stream().map(Input::topic).toList();
    }

    public boolean keepsRows() {
        return operation instanceof Operation.Rows;
    }

    /** Refuses what only a new deployment is held to: a state that could not be kept faithfully. */
    public void check() {
        operation.folder().check();
    }

    private static <E, R> Plan<E> view(ViewSpec<E, R> spec, Binding binding) {
        var demand = spec.deleteOnNull() ? EventReader.Demand.EVENTS_OR_DELETIONS : EventReader.Demand.EVENTS;
        var input = new Input<>(spec.events().topic(), new EventReader<>(spec.events(), demand, binding));
        return new Plan<>(
                spec.name(), List.of(input), new Operation.Rows<>(folder(spec, binding), spec.expiry()), List.of());
    }

    private static <E, R> Folder<E, ?> folder(ViewSpec<E, R> spec, Binding binding) {
        if (spec.aggregation() instanceof Aggregation.Latest<E, R> latest) {
            return new LatestFolder<>(spec.events().time() != null, latest.row(), binding);
        }
        return spec.aggregation() instanceof Aggregation.Reduce<E, R> reduce
                ? StateFolder.reducing(reduce, binding)
                : folder((Aggregation.Fold<E, ?, R>) spec.aggregation(), binding);
    }

    private static <E, S> Folder<E, S> folder(Aggregation.Fold<E, S, ?> fold, Binding binding) {
        return StateFolder.folding(fold.create(), fold.add(), fold.row()::from, binding);
    }

    private static <E, S> Plan<E> window(WindowSpec<E, S, ?> spec, Binding binding) {
        var reader = new EventReader<>(spec.events(), EventReader.Demand.EVENTS_WITH_TIMES, binding);
        var slicing = new Slicing(
                spec.size().toMillis(), spec.step().toMillis(), spec.lateness().toMillis());
        var rules = new WindowOperator.Rules<>(
                StateFolder.folding(spec.create(), spec.add(), state -> state, binding),
                new SliceResults<>(slicing, spec.result(), spec.resultTopic(), binding),
                reader);
        return new Plan<>(
                spec.name(),
                List.of(new Input<>(spec.events().topic(), reader)),
                new Operation.Slices<>(rules),
                List.of(spec.resultTopic()));
    }
}
