package dev.jetlane.cluster.views;

import dev.jetlane.threads.Waiting;
import dev.jetlane.views.rows.Row;
import dev.jetlane.views.rows.RowPage;
import dev.jetlane.views.rows.Rows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/** Compares two live views once. A row that is merely ahead in one of them is read again before it counts. */
final class ViewComparer {
    private static final int PAGE = 1000;
    private static final int MAX_ROWS = 100_000;
    private static final int MAX_EXAMPLES = 10;
    private static final int MAX_FIELDS = 200;
    private static final int MAX_READS = 8;
    private static final Duration MAX_TIME = Duration.ofSeconds(20);
    private static final Duration SETTLE = Duration.ofMillis(100);
    private static final ObjectReader EXACT =
            JsonMapper.shared().reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private final Rows active;
    private final Rows candidate;

    ViewComparer(Rows active, Rows candidate) {
        this.active = active;
        this.candidate = candidate;
    }

    ViewComparison compare(String activeVersion, String candidateVersion) {
        var keys = new TreeSet<String>();
        boolean activeWhole = collectKeys(active, keys);
        boolean candidateWhole = collectKeys(candidate, keys);

        List<String> unlike = unlike(List.copyOf(keys));
        for (int read = 1, before = Integer.MAX_VALUE; read < MAX_READS && unlike.size() < before; read++) {
            before = unlike.size();
            Waiting.pause(unlike.isEmpty() ? Duration.ZERO : SETTLE);
            unlike = unlike(unlike);
        }

        var fields = new TreeMap<String, Long>();
        var examples = new ArrayList<ViewComparison.Example>();
        var counts = new long[3];
        forEachDifference(unlike, difference -> {
            JsonNode left = difference.active();
            JsonNode right = difference.candidate();
            counts[right == null ? 1 : left == null ? 2 : 0]++;
            if (left != null && right != null) {
                countFields(left, right, fields);
            }
            if (examples.size() < MAX_EXAMPLES) {
                examples.add(difference);
            }
        });
        return new ViewComparison(
                activeVersion,
                candidateVersion,
                keys.size(),
                keys.size() - LongStream.of(counts).sum(),
                counts[0],
                counts[1],
                counts[2],
                activeWhole && candidateWhole,
                fields,
                examples);
    }

    /** Returns whether those were all of its keys. */
    private static boolean collectKeys(Rows rows, Set<String> keys) {
        long deadline = System.nanoTime() + MAX_TIME.toNanos() / 2;
        String after = null;
        for (int read = 0; read < MAX_ROWS && System.nanoTime() - deadline < 0; read += PAGE) {
            RowPage page = rows.page(after, PAGE, null);
            page.rows().forEach(row -> keys.add(row.getKey()));
            after = page.next();
            if (after == null) {
                return true;
            }
        }
        return false;
    }

    private List<String> unlike(List<String> keys) {
        var unlike = new ArrayList<String>();
        forEachDifference(keys, difference -> unlike.add(difference.key()));
        return unlike;
    }

    private void forEachDifference(List<String> keys, java.util.function.Consumer<ViewComparison.Example> action) {
        for (int from = 0; from < keys.size(); from += PAGE) {
            List<String> page = keys.subList(from, Math.min(from + PAGE, keys.size()));
            @Nullable Row[] left = active.getAll(page);
            @Nullable Row[] right = candidate.getAll(page);
            for (int i = 0; i < page.size(); i++) {
                var pair = new ViewComparison.Example(page.get(i), tree(left[i]), tree(right[i]));
                if (!same(pair.active(), pair.candidate())) {
                    action.accept(pair);
                }
            }
        }
    }

    private static void countFields(JsonNode left, JsonNode right, Map<String, Long> fields) {
        Stream.concat(left.propertyNames().stream(), right.propertyNames().stream())
                .distinct()
                .filter(field -> !same(left.path(field), right.path(field)))
                .filter(field -> fields.size() < MAX_FIELDS || fields.containsKey(field))
                .forEach(field -> fields.merge(field, 1L, Long::sum));
    }

    private static boolean same(@Nullable JsonNode left, @Nullable JsonNode right) {
        return left == null ? right == null : right != null && left.equals(ViewComparer::compareValues, right);
    }

    /** Every digit of a decimal counts, except zeros at its end. */
    private static int compareValues(JsonNode left, JsonNode right) {
        if (left.isBigDecimal() && right.isBigDecimal()) {
            return left.decimalValue().compareTo(right.decimalValue());
        }
        return left.equals(right) ? 0 : 1;
    }

    private static @Nullable JsonNode tree(@Nullable Row row) {
        return row == null ? null : EXACT.readTree(row.json());
    }
}
