package dev.jetlane.api.spec;

import dev.jetlane.api.Decoder;

/** How a record's value is read. */
public sealed interface Format<E> {
    record Json<E>(Class<E> type) implements Format<E> {}

    record Bytes<E>(Decoder<E> decoder) implements Format<E> {}
}
