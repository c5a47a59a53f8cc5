package dev.jetlane.routing.rollout;

/** Counts of one version's requests. */
public record Tally(long requests, long errors, long unanswered) {
    public static final Tally NONE = new Tally(0, 0, 0);

    Tally plus(Tally other) {
        return new Tally(requests + other.requests, errors + other.errors, unanswered + other.unanswered);
    }
}
