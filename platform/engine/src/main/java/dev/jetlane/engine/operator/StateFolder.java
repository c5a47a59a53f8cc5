package dev.jetlane.engine.operator;

import static java.util.Objects.requireNonNull;

import dev.jetlane.api.Functions;
import dev.jetlane.api.spec.Aggregation;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.StateCodec;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.engine.event.Item;
import dev.jetlane.engine.stored.Entry;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A fold whose state is one of the application's classes. */
public final class StateFolder<E, S> implements Folder<E, S> {
    private static final int MAX_STATE_BYTES = 2 << 20;

    private interface Step<E, S> {
        S add(@Nullable S state, Item.Event<E> event);
    }

    private final StateCodec<S> codec;
    private final Step<E, S> step;
    private final Function<S, ? extends @Nullable Object> row;
    private final RowJson json;

    private StateFolder(
            StateCodec<S> codec, Step<E, S> step, Function<S, ? extends @Nullable Object> row, Binding binding) {
        this.codec = codec;
        this.step = step;
        this.row = row;
        this.json = new RowJson(binding);
    }

    public static <E, R> StateFolder<E, R> reducing(Aggregation.Reduce<E, R> reduce, Binding binding) {
        Step<E, R> merge = (row, event) -> {
            R next = requireNonNull(reduce.row().from(event.value()), "The event gave a null row");
            return row == null ? next : requireNonNull(reduce.merge().merge(row, next), "The merge gave null");
        };
        return new StateFolder<>(binding.<R>state(reduce.rowType(), null), merge, row -> row, binding);
    }

    /** For a state that events change in place. */
    public static <E, S> StateFolder<E, S> folding(
            Functions.Create<S> create,
            Functions.AddInOrder<S, E> add,
            Function<S, ? extends @Nullable Object> row,
            Binding binding) {
        @SuppressWarnings("unchecked") // The class of an S.
        var type = (Class<? extends S>) create.create().getClass();
        Step<E, S> change = (before, event) -> {
            S state = before == null ? create.create() : before;
            add.add(state, event.value(), event.source().arrival());
            return state;
        };
        return new StateFolder<>(binding.<S>state(type, create::create), change, row, binding);
    }

    @Override
    public S add(@Nullable S state, Item.Event<E> event) {
        return step.add(state, event);
    }

    @Override
    public byte @Nullable [] row(S state) {
        return json.write(row.apply(state));
    }

    @Override
    public byte[] encode(S state) {
        byte[] bytes = codec.write(state);
        if (bytes.length > MAX_STATE_BYTES) {
            throw new Unreadable(
                    "The key's state would have %d bytes; the limit is %d".formatted(bytes.length, MAX_STATE_BYTES));
        }
        return bytes;
    }

    @Override
    public S decode(byte[] bytes) {
        return codec.read(bytes);
    }

    @Override
    public Supplier<@Nullable S> keep(S state) {
        byte[] bytes = encode(state);
        return () -> decode(bytes);
    }

    @Override
    public void check() {
        codec.check();
    }

    @Override
    public Entry carry(Folder<?, ?> from, Entry entry) {
        if (!(from instanceof StateFolder<?, ?> old)) {
            throw new Unreadable("It keeps latest events, and has no states");
        }
        if (entry.state() == null || entry.slice() != Entry.NO_SLICE) {
            return entry;
        }
        S state = codec.carriedFrom(old.codec, entry.state());
        return ViewOperator.entry(
                this,
                entry.key(),
                entry.stamp(),
                encode(state),
                state,
                Entry.Notes.of(entry.notes().deletion(), null, 0)
                        .with(entry.notes().timers()));
    }
}
