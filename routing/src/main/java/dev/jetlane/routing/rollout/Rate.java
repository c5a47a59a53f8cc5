package dev.jetlane.routing.rollout;

import java.util.Locale;

/** A share of requests that went wrong. */
record Rate(long bad, long all) {
    /** Chance alone reaches this log-likelihood ratio in about one look of 100,000. */
    private static final double CERTAIN = 9;

    private static final double FACTOR = 1.5;
    private static final double MARGIN = 0.005;

    double share() {
        return all == 0 ? 0 : (double) bad / all;
    }

    Rate plus(Rate other) {
        return new Rate(bad + other.bad, all + other.all);
    }

    /** Worse by enough to matter, though perhaps by chance. */
    boolean looksWorseThan(Rate other) {
        return share() > other.share() * FACTOR + MARGIN;
    }

    /** Worse by enough to matter, and not by chance: a G-test of the two shares. */
    boolean isWorseThan(Rate other) {
        return looksWorseThan(other)
                && logLikelihood() + other.logLikelihood() - plus(other).logLikelihood() >= CERTAIN;
    }

    String describe() {
        return String.format(Locale.ROOT, "%.1f%% (%d of %d)", 100 * share(), bad, all);
    }

    private double logLikelihood() {
        return bad == 0 || bad == all ? 0 : bad * Math.log(share()) + (all - bad) * Math.log(1 - share());
    }
}
