package dev.jetlane.routing.rollout;

/**
 * What earlier stages showed of the stable version. Late stages need it, because there the stable version has too
 * little traffic to stand for itself.
 *
 * @param medianMillis its latency while it carried the whole load
 */
public record StableBaseline(Tally tally, double medianMillis, double p90Millis) {
    static final StableBaseline NONE = new StableBaseline(Tally.NONE, 0, 0);

    StableBaseline plus(Evidence stage) {
        boolean timed = medianMillis > 0;
        return new StableBaseline(
                tally.plus(stage.stable()),
                timed
                        ? medianMillis
                        : Latency.typical(
                                stage.rounds(), round -> round.stable().medianMillis()),
                timed
                        ? p90Millis
                        : Latency.typical(
                                stage.rounds(), round -> round.stable().p90Millis()));
    }
}
