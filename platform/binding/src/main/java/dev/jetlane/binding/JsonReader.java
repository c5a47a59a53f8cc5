package dev.jetlane.binding;

/** Reads one JSON value of a fixed type. Thread-safe. */
@FunctionalInterface
public interface JsonReader<T> {
    /** Throws {@link Unreadable} where the bytes are not one JSON value that fits the type. */
    T read(byte[] json, int offset, int length);

    default T read(byte[] json) {
        return read(json, 0, json.length);
    }
}
