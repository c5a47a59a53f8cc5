package dev.jetlane.routing.rollout;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * One way in which the candidate's answers differ from the stable version's.
 *
 * @param field a path such as {@code items[].price}, or {@code (status)} or {@code (body)}
 * @param count how many compared requests showed it
 */
public record Difference(String field, Kind kind, long count, List<Example> examples) {
    private static final int MAX_FIELDS = 50;
    private static final int MAX_EXAMPLES = 3;
    private static final int MAX_TEXT = 120;

    /** In order of importance. */
    public enum Kind {
        THROWS,
        MISSING,
        CHANGED,
        /** The stable version does not agree with itself here, as with a random id. */
        VARIES,
        IGNORED,
        ADDED;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }

        public boolean stopsRollout() {
            return this == THROWS || this == MISSING || this == CHANGED;
        }
    }

    /** The two values are JSON text, cut short where long, and empty where the field is absent. */
    public record Example(String request, String stable, String candidate) {
        public Example {
            request = shorten(request);
            stable = shorten(stable);
            candidate = shorten(candidate);
        }
    }

    public Difference {
        field = shorten(field);
        examples = examples.stream().distinct().limit(MAX_EXAMPLES).toList();
    }

    /** Adds up by field and kind. Keeps the most important fields only, since field names may be data. */
    static List<Difference> merge(List<Difference> some, List<Difference> more) {
        Map<Difference, Difference> merged =
                new TreeMap<>(Comparator.comparing(Difference::kind).thenComparing(Difference::field));
        Stream.concat(some.stream(), more.stream()).forEach(each -> merged.merge(each, each, Difference::plus));
        return merged.values().stream().limit(MAX_FIELDS).toList();
    }

    String describe(String stable, String candidate) {
        Example example = examples.get(0);
        return switch (kind) {
            case THROWS -> "%s throws an error for %s, which %s answers".formatted(candidate, example.request, stable);
            case MISSING ->
                "field '%s' is missing (for %s, %s gives %s)".formatted(field, example.request, stable, example.stable);
            default ->
                "field '%s' differs (for %s, %s gives %s and %s gives %s)"
                        .formatted(field, example.request, stable, example.stable, candidate, example.candidate);
        };
    }

    private Difference plus(Difference other) {
        return new Difference(
                field,
                kind,
                count + other.count,
                Stream.concat(examples.stream(), other.examples.stream()).toList());
    }

    private static String shorten(String text) {
        return text.codePointCount(0, text.length()) <= MAX_TEXT
                ? text
                : text.substring(0, text.offsetByCodePoints(0, MAX_TEXT - 3)) + "...";
    }
}
