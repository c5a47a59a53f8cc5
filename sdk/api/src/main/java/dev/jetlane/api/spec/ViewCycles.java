package dev.jetlane.api.spec;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Refuses views that are built on themselves. */
public final class ViewCycles {
    private ViewCycles() {}

    /**
     * Throws {@link IllegalArgumentException}, naming the views of a cycle.
     *
     * @param sources by view, those that any of its versions is built on
     */
    public static void requireNone(Map<String, List<String>> sources) {
        var clear = new HashSet<String>();
        new TreeSet<>(sources.keySet()).forEach(view -> visit(view, sources, new ArrayList<>(), clear));
    }

    private static void visit(String view, Map<String, List<String>> sources, List<String> path, Set<String> clear) {
        int earlier = path.indexOf(view);
        path.add(view);
        if (earlier >= 0) {
            throw new IllegalArgumentException(
                    "The view '%s' would be built on itself: %s; take one of these links away"
                            .formatted(view, String.join(" <- ", path.subList(earlier, path.size()))));
        }
        if (!clear.contains(view)) {
            sources.getOrDefault(view, List.of()).forEach(source -> visit(source, sources, path, clear));
            clear.add(view);
        }
        path.remove(path.size() - 1);
    }
}
