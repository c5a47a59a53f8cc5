package dev.jetlane.dispatcher.directory;

import dev.jetlane.dispatcher.VersionId;

/**
 * One gateway's counts for one version, since it first saw that version. Shadow copies count only as in flight.
 *
 * @param ready whether the version answers probes through every member
 * @param requests finished calls, without those that were shed
 * @param errors those of the requests that ended with a status of 500 or above
 * @param shed calls refused because of overload
 */
public record VersionStats(
        VersionId id, boolean ready, int inFlight, long requests, long errors, long shed, Latencies latencies) {

    /** The counts of two gateways together. */
    public VersionStats plus(VersionStats other) {
        return new VersionStats(
                id,
                ready && other.ready,
                inFlight + other.inFlight,
                requests + other.requests,
                errors + other.errors,
                shed + other.shed,
                latencies.plus(other.latencies));
    }

    /** What the same gateway served since an earlier report. */
    public VersionStats minus(VersionStats earlier) {
        return new VersionStats(
                id,
                ready,
                inFlight,
                requests - earlier.requests,
                errors - earlier.errors,
                shed - earlier.shed,
                latencies.minus(earlier.latencies));
    }
}
