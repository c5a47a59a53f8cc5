package dev.jetlane.binding.state;

import java.util.DoubleSummaryStatistics;

/** Stores {@link DoubleSummaryStatistics} with what its sum has rounded away, which it keeps but does not show. */
final class DoubleStatistics {
    private DoubleStatistics() {}

    static void write(DoubleSummaryStatistics all, StateOutput out) {
        out.signed(all.getCount());
        out.real(all.getMin());
        out.real(all.getMax());
        out.real(all.getSum());
        out.real(Double.isFinite(all.getSum()) ? remainder(all) : 0);
    }

    /** What is left when the shown sum is taken from the whole. */
    private static double remainder(DoubleSummaryStatistics all) {
        var difference = new DoubleSummaryStatistics(1, 0, 0, -all.getSum());
        difference.combine(all);
        return difference.getSum();
    }

    static DoubleSummaryStatistics read(StateInput in) {
        long count = in.signed();
        double min = in.real();
        double max = in.real();
        double sum = in.real();
        double remainder = in.real();
        if (Double.isNaN(sum) && !Double.isNaN(min)) {
            // The constructor refuses this, which comes of adding opposite infinities.
            sum = Double.POSITIVE_INFINITY;
            remainder = Double.NEGATIVE_INFINITY;
        }
        if (remainder == 0) {
            return new DoubleSummaryStatistics(count, min, max, sum);
        }
        var all = new DoubleSummaryStatistics(count - 1, min, max, sum);
        all.combine(new DoubleSummaryStatistics(1, min, max, remainder));
        return all;
    }
}
