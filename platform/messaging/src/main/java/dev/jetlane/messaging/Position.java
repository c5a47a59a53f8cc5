package dev.jetlane.messaging;

import dev.jetlane.api.spec.Names;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a publish ended: the last offset that it wrote to each partition. Its text, such as {@code orders:0@12:3@40},
 * is what callers send back in {@code Jetlane-After}.
 */
public record Position(String topic, Map<Integer, Long> lastOffsets) {
    private static final Pattern OFFSET = Pattern.compile("(\\d{1,9})@(\\d{1,18})");

    public Position {
        Names.requireTopic(topic);
        lastOffsets = Map.copyOf(lastOffsets);
    }

    /** Reads what {@link #toString} wrote; other text is an {@link IllegalArgumentException}. */
    public static Position parse(String text) {
        String[] parts = text.strip().split(":", -1);
        if (parts.length < 2) {
            throw unreadable(text);
        }
        var offsets = new HashMap<Integer, Long>();
        for (int i = 1; i < parts.length; i++) {
            Matcher offset = OFFSET.matcher(parts[i]);
            if (!offset.matches()) {
                throw unreadable(text);
            }
            offsets.merge(Integer.parseInt(offset.group(1)), Long.parseLong(offset.group(2)), Math::max);
        }
        return new Position(parts[0], offsets);
    }

    /** Reads positions that are separated by commas. */
    public static List<Position> parseAll(String header) {
        return Arrays.stream(header.split(",", -1)).map(Position::parse).toList();
    }

    @Override
    public String toString() {
        var text = new StringBuilder(topic);
        new TreeMap<>(lastOffsets)
                .forEach((partition, offset) ->
                        text.append(':').append(partition).append('@').append(offset));
        return text.toString();
    }

    private static IllegalArgumentException unreadable(String text) {
        return new IllegalArgumentException(
                "'%s' is not a position; use the one that a publish returned, such as orders:0@12".formatted(text));
    }
}
