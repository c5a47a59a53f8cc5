package dev.jetlane.cluster.views;

import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * How the rows of two versions of a view differ.
 *
 * @param complete false where the views were too large to compare whole
 * @param fields for each field, the number of rows in which it differs or is in one version only
 */
public record ViewComparison(
        String active,
        String candidate,
        long compared,
        long same,
        long different,
        long onlyActive,
        long onlyCandidate,
        boolean complete,
        SortedMap<String, Long> fields,
        List<Example> examples) {
    public record Example(
            String key, @Nullable JsonNode active, @Nullable JsonNode candidate) {}
}
