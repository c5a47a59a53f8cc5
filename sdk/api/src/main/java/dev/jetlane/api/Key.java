package dev.jetlane.api;

import java.util.Arrays;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Makes one key of several parts. */
public final class Key {
    private Key() {}

    /**
     * The parts as text, joined by {@code /}. A {@code %} or {@code /} inside a part is percent-encoded.
     *
     * @throws IllegalArgumentException for a part that is null
     */
    public static String of(@Nullable Object... parts) {
        var key = new StringJoiner("/");
        for (Object part : parts) {
            if (part == null) {
                throw new IllegalArgumentException("A part of the key %s is missing".formatted(Arrays.toString(parts)));
            }
            key.add(part.toString().replace("%", "%25").replace("/", "%2F"));
        }
        return key.toString();
    }
}
