package dev.jetlane.routing.rollout;

/**
 * Both versions' latency over the same second or so, at one gateway. Whatever slows the whole machine or cluster slows
 * both sides of a round, so rounds can be compared where plain latencies cannot.
 *
 * @param endedAt epoch milliseconds
 */
public record LatencyRound(long endedAt, Timing stable, Timing candidate) {
    public record Timing(int requests, int unanswered, double medianMillis, double p90Millis) {}
}
