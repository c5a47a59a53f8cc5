package dev.jetlane.routing.rollout;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * What gateways have seen during one stage of a rollout.
 *
 * @param copyable how many of the stable version's requests were GETs
 * @param rounds the latest ones, oldest first
 */
public record Evidence(
        Tally stable, Tally candidate, long copyable, List<LatencyRound> rounds, List<Difference> differences) {
    public static final Evidence NONE = new Evidence(Tally.NONE, Tally.NONE, 0, List.of(), List.of());

    public Evidence plus(Evidence other) {
        return new Evidence(
                stable.plus(other.stable),
                candidate.plus(other.candidate),
                copyable + other.copyable,
                Stream.concat(rounds.stream(), other.rounds.stream())
                        .sorted(Comparator.comparingLong(LatencyRound::endedAt))
                        .toList(),
                Difference.merge(differences, other.differences));
    }
}
