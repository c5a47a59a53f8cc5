package dev.jetlane.binding.index;

import dev.jetlane.refusal.Refused;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Asks for one page of rows by indexed fields.
 *
 * @param indexes those that it may use
 * @param parameters as in a URL: {@code FIELD}, {@code FIELD.eq}, {@code FIELD.min}, {@code FIELD.max} and {@code sort}
 * @param after the cursor of the page before
 */
public record RowQuery(
        List<RowIndex> indexes,
        Map<String, String> parameters,
        @Nullable String after,
        int limit) {
    public static final String SORT = "sort";

    static final Pattern SUFFIXED = Pattern.compile("(?s)(.+)\\.(eq|min|max)");

    /**
     * Picks the parameters of a URL that select rows. Those that caches and trackers add, which start with {@code _} or
     * {@code utm_}, do not, unless they name an indexed field.
     *
     * @param own the names that mean something else to the endpoint
     * @throws Refused where one is given twice
     */
    public static Map<String, String> parametersIn(
            Map<String, List<String>> url, Set<String> own, List<RowIndex> indexes) {
        var picked = new TreeMap<String, String>();
        url.forEach((name, values) -> {
            boolean added = (name.startsWith("_") || name.startsWith("utm_"))
                    && indexes.stream().noneMatch(index -> index.names().contains(fieldOf(name)));
            if (!added && !name.isEmpty() && !own.contains(name)) {
                if (values.size() > 1) {
                    throw Refused.invalid("The parameter '%s' is given %d times; give it once", name, values.size());
                }
                picked.put(name, values.get(0));
            }
        });
        return picked;
    }

    /** A parameter's name without its suffix. */
    public static String fieldOf(String parameter) {
        Matcher suffixed = SUFFIXED.matcher(parameter);
        return suffixed.matches() ? suffixed.group(1) : parameter;
    }

    IndexedField field(String name) {
        return RowIndex.named(
                        indexes.stream()
                                .flatMap(index -> index.fields().stream())
                                .toList(),
                        name)
                .orElseThrow(() -> Refused.invalid(
                        "The field '%s' has no index; %s. Add one with indexedBy, or with 'jetlane views create --index'",
                        name, indexes.isEmpty() ? "the view has none" : "there are " + indexes));
    }
}
