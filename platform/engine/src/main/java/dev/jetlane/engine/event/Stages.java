package dev.jetlane.engine.event;

import dev.jetlane.api.Functions;
import dev.jetlane.api.spec.Format;
import dev.jetlane.binding.Unreadable;
import java.time.Instant;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** Runs a declaration's filters and maps on a decoded value. Each item has a path, which a replay of it alone names. */
final class Stages {
    private static final int MAX_ITEMS = 10_000;

    private Stages() {}

    /** Takes what the stages give. A failure of one item leaves the others as they are. */
    interface Sink<T> {
        void accept(T value, String path, @Nullable Instant time);

        void fail(String path, Throwable failure);
    }

    private interface Step<S> {
        void take(S value, String path, @Nullable Instant time);
    }

    /** The value is what the format's first step decoded. */
    @SuppressWarnings("unchecked") // A format with no stage gives its decoded value.
    static <E> void run(Format<E> format, Object decoded, String path, Sink<E> sink) {
        if (format instanceof Format.Filtered<E> filtered) {
            run(filtered.from(), decoded, path, before(sink, (E value, String at, @Nullable Instant time) -> {
                if (filtered.keep().test(value)) {
                    sink.accept(value, at, time);
                }
            }));
        } else if (format instanceof Format.Timed<E> timed) {
            run(
                    timed.from(),
                    decoded,
                    path,
                    before(
                            sink,
                            (E value, String at, @Nullable Instant time) ->
                                    sink.accept(value, at, timeOf(timed.time(), value))));
        } else if (format instanceof Format.Mapped<?, E> mapped) {
            map(mapped, decoded, path, sink);
        } else if (format instanceof Format.Flattened<?, E> flattened) {
            flatten(flattened, decoded, path, sink);
        } else {
            sink.accept((E) decoded, path, null);
        }
    }

    static <E> Instant timeOf(Functions.Extract<E, Instant> time, E event) {
        return present(time.from(event), "The event has no time");
    }

    private static <S, E> void map(Format.Mapped<S, E> mapped, Object decoded, String path, Sink<E> sink) {
        run(
                mapped.from(),
                decoded,
                path,
                before(
                        sink,
                        (S value, String at, @Nullable Instant time) -> sink.accept(
                                present(mapped.change().from(value), "map gave null; use filter to leave an event out"),
                                at,
                                time)));
    }

    private static <S, E> void flatten(Format.Flattened<S, E> flattened, Object decoded, String path, Sink<E> sink) {
        run(flattened.from(), decoded, path, before(sink, (S value, String at, @Nullable Instant time) -> {
            // Collected first, so that a failure half way gives no item.
            var items = new ArrayList<@Nullable E>();
            for (E item : present(flattened.items().from(value), "flatMap gave null in place of a list")) {
                if (items.size() == MAX_ITEMS) {
                    throw new Unreadable("flatMap gave more than %d items".formatted(MAX_ITEMS));
                }
                items.add(item);
            }
            for (int i = 0; i < items.size(); i++) {
                E item = items.get(i);
                String own = at.isEmpty() ? Integer.toString(i) : at + "." + i;
                if (item == null) {
                    sink.fail(own, new Unreadable("The item is null"));
                } else {
                    sink.accept(item, own, time);
                }
            }
        }));
    }

    private static <T> T present(@Nullable T value, String otherwise) {
        if (value == null) {
            throw new Unreadable(otherwise);
        }
        return value;
    }

    private static <S> Sink<S> before(Sink<?> next, Step<S> step) {
        return new Sink<>() {
            @Override
            public void accept(S value, String path, @Nullable Instant time) {
                try {
                    step.take(value, path, time);
                } catch (Throwable e) {
                    next.fail(path, e);
                }
            }

            @Override
            public void fail(String path, Throwable failure) {
                next.fail(path, failure);
            }
        };
    }
}
