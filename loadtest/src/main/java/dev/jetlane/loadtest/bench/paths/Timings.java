package dev.jetlane.loadtest.bench.paths;

import dev.jetlane.loadtest.bench.harness.Report;
import dev.jetlane.loadtest.stack.Unchecked;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;

/** Times paths, and gathers them into a table with a row for each path and a column for each size. */
final class Timings {
    private final Report report;
    private final int divisor;
    private final Set<String> failed = new LinkedHashSet<>();
    private final Map<String, List<String>> rows = new LinkedHashMap<>();

    Timings(Report report, int divisor) {
        this.report = report;
        this.divisor = divisor;
    }

    /** The usual size and ten times that. */
    List<Integer> sizes(int usual) {
        int small = Math.max(1, usual / divisor);
        return List.of(small, 10 * small);
    }

    /** For each size, prepares the work off the clock and then times it once. */
    void atBothSizes(String path, int usual, String unit, IntFunction<Unchecked.Work> prepare) {
        for (int size : sizes(usual)) {
            once(path, amount(size, unit), prepare.apply(size));
        }
    }

    void once(String path, String input, Unchecked.Work work) {
        median(path, input, 1, work);
    }

    /** For work that can be repeated, and is too short to time once. A path that fails does not stop the others. */
    void median(String path, String input, int times, Unchecked.Work work) {
        try {
            figure(path, input, medianMillis(times, work), "ms");
        } catch (RuntimeException | AssertionError e) {
            report.note("%s, %s: FAILED: %s".formatted(path, input, e.getMessage()));
            failed.add(path);
            cell(path, input, "failed");
        }
    }

    private static double medianMillis(int times, Unchecked.Work work) {
        double[] millis = new double[times];
        for (int i = 0; i < times; i++) {
            long start = System.nanoTime();
            Unchecked.run(work);
            millis[i] = (System.nanoTime() - start) / 1e6;
        }
        Arrays.sort(millis);
        return millis[times / 2];
    }

    void figure(String path, String input, double value, String unit) {
        report.figure(path + ", " + input, value, unit);
        cell(path, input, String.format(Locale.ROOT, value < 10 ? "%.1f %s" : "%,.0f %s", value, unit));
    }

    private void cell(String path, String input, String shown) {
        rows.computeIfAbsent(path, first -> new ArrayList<>()).addAll(List.of(input, shown));
    }

    static String amount(long count, String unit) {
        return String.format(Locale.ROOT, "%,d %s", count, unit);
    }

    static void requireEqual(String what, long actual, long expected) {
        if (actual != expected) {
            throw new AssertionError("Expected %d %s, but there were %d".formatted(expected, what, actual));
        }
    }

    /** Prints the table as Markdown, and throws where any path has failed. */
    void finish() {
        report.note("\n| Path | Usual input | Result | Large input | Result |\n| --- | --- | --- | --- | --- |");
        rows.forEach((path, cells) -> report.note("| " + path + " | " + String.join(" | ", cells) + " |"));
        if (!failed.isEmpty()) {
            throw new AssertionError("These paths failed: " + failed);
        }
    }
}
