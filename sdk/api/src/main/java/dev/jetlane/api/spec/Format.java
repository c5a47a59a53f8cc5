package dev.jetlane.api.spec;

import dev.jetlane.api.Decoder;
import dev.jetlane.api.Functions;
import java.time.Instant;

/** How a record's value becomes events: it is decoded, and may then pass through stages. */
public sealed interface Format<E> {
    record Json<E>(Class<E> type) implements Format<E> {}

    record Bytes<E>(Decoder<E> decoder) implements Format<E> {}

    /** A step after the decoding. */
    sealed interface Stage<E> extends Format<E> {
        Format<?> from();
    }

    record Filtered<E>(Format<E> from, Functions.Test<E> keep) implements Stage<E> {}

    /** Gives its time to every event that is made from this one. */
    record Timed<E>(Format<E> from, Functions.Extract<E, Instant> time) implements Stage<E> {}

    record Mapped<S, E>(Format<S> from, Functions.Extract<S, E> change) implements Stage<E> {}

    record Flattened<S, E>(Format<S> from, Functions.Extract<S, ? extends Iterable<E>> items) implements Stage<E> {}

    /** The decoding that comes before any stage. */
    default Format<?> first() {
        return this instanceof Stage<E> stage ? stage.from().first() : this;
    }
}
