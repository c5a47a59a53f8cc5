package dev.jetlane.views.fold;

import static java.util.Objects.requireNonNull;

import dev.jetlane.api.Arrival;
import dev.jetlane.api.Functions;
import dev.jetlane.api.spec.Aggregation;
import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.StateCodec;
import dev.jetlane.binding.Unreadable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Makes the {@link Folder} for each kind of declaration. */
final class Folders {
    private Folders() {}

    static <E, R> Folder<E, ?> of(ViewSpec<E, R> spec, Binding binding) {
        Function<@Nullable R, byte[]> json = row -> rowJson(row, binding);
        if (spec.aggregation() instanceof Aggregation.Latest<E, R> latest) {
            return new LatestFolder<>(
                    spec.events().time() != null,
                    event -> json.apply(latest.row().from(event)));
        }
        if (spec.aggregation() instanceof Aggregation.Reduce<E, R> reduce) {
            return new Stored<E, R>(binding.state(reduce.rowType(), null), json) {
                @Override
                R add(@Nullable R row, E event, Arrival arrival) {
                    R next = requireNonNull(reduce.row().from(event), "The event gave a null row");
                    return row == null ? next : requireNonNull(reduce.merge().merge(row, next), "The merge gave null");
                }
            };
        }
        return fold((Aggregation.Fold<E, ?, R>) spec.aggregation(), json, binding);
    }

    private static <E, S, R> Folder<E, S> fold(
            Aggregation.Fold<E, S, R> fold, Function<@Nullable R, byte[]> json, Binding binding) {
        return inPlace(fold.create(), fold.add(), state -> json.apply(fold.row().from(state)), binding);
    }

    /** Refuses, with an {@link IllegalArgumentException}, a state class that could not be restored. */
    static <E, S> Folder<E, S> inPlace(
            Functions.Create<S> create, Functions.AddInOrder<S, E> add, Function<S, byte[]> row, Binding binding) {
        S empty = create.create();
        @SuppressWarnings("unchecked") // The class of an S.
        var type = (Class<? extends S>) empty.getClass();
        Folder<E, S> folder = new Stored<>(binding.<S>state(type, create::create), row) {
            @Override
            S add(@Nullable S before, E event, Arrival arrival) {
                S state = before == null ? create.create() : before;
                add.add(state, event, arrival);
                return state;
            }
        };
        try {
            folder.copy(empty);
        } catch (JacksonException e) {
            throw new IllegalArgumentException(
                    "The state class %s cannot be stored and restored; give it a constructor with no arguments, and fields that are data: %s"
                            .formatted(type.getName(), e.getOriginalMessage()),
                    e);
        }
        return folder;
    }

    private static byte[] rowJson(@Nullable Object row, Binding binding) {
        if (row == null) {
            return Entry.NO_ROW;
        }
        byte[] json = binding.json(row);
        if (json[0] != '{') {
            throw new Unreadable("A row must be a record or another class with fields, not a "
                    + row.getClass().getName());
        }
        return json;
    }

    /** A fold whose state is one of the application's classes. */
    private abstract static class Stored<E, S> implements Folder<E, S> {
        private final StateCodec<S> codec;
        private final Function<S, byte[]> row;

        Stored(StateCodec<S> codec, Function<S, byte[]> row) {
            this.codec = codec;
            this.row = row;
        }

        abstract S add(@Nullable S state, E event, Arrival arrival);

        @Override
        public final @Nullable S add(@Nullable S state, Event<E> event) {
            E value = event.value();
            return value == null ? null : add(state, value, event.arrival());
        }

        @Override
        public final byte[] row(S state) {
            return row.apply(state);
        }

        @Override
        public final byte[] encode(S state) {
            return codec.write(state);
        }

        @Override
        public final S decode(byte[] bytes) {
            return codec.read(bytes);
        }
    }
}
