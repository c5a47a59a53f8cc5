package dev.jetlane.routing.rollout;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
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

    /** What a programmer would call a field, unlike an id, a number or an address. */
    private static final Pattern NAME = Pattern.compile("\\((status|body)\\)|([\\p{L}_][\\p{L}_-]*\\d{0,2})?(\\[])*");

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
    public static List<Difference> merge(List<Difference> some, List<Difference> more) {
        Map<Difference, Difference> merged =
                new TreeMap<>(Comparator.comparing(Difference::kind).thenComparing(Difference::field));
        Stream.concat(some.stream(), more.stream()).forEach(each -> merged.merge(each, each, Difference::plus));
        return merged.values().stream().limit(MAX_FIELDS).toList();
    }

    /** This difference with no data in it: no examples, and a star for each part of its path that may be a key. */
    Difference withoutData() {
        String path = Stream.of(field.split("\\.", -1))
                .map(part -> NAME.matcher(part).matches() ? part : "*")
                .collect(Collectors.joining("."));
        return new Difference(path, kind, count, List.of());
    }

    /** Holds no data, since it ends up in the rollout's log. */
    String describe(String stable, String candidate) {
        String path = withoutData().field;
        return switch (kind) {
            case THROWS -> "%s throws an error where %s answers".formatted(candidate, stable);
            case MISSING -> "field '%s' is missing".formatted(path);
            default -> "field '%s' differs".formatted(path);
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
