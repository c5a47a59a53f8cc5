package dev.jetlane.loadtest.bench.harness;

/** One figure of Jetlane beside the baseline's. The ratio is above 1 where Jetlane is better. */
public record Comparison(String name, String unit, double jetlane, String baselineName, double baseline, double ratio) {
    /** For a figure where more is better. */
    public static Comparison higher(String name, String unit, double jetlane, String baselineName, double baseline) {
        return new Comparison(name, unit, jetlane, baselineName, baseline, jetlane / baseline);
    }

    /** For a figure where less is better. */
    public static Comparison lower(String name, String unit, double jetlane, String baselineName, double baseline) {
        return new Comparison(name, unit, jetlane, baselineName, baseline, baseline / jetlane);
    }
}
