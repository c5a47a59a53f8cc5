package dev.jetlane.routing.rollout;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Gives the verdict on a rollout's current stage. A stage fails only on proof, and passes only when there is no
 * suspicion; in between it waits for more traffic.
 */
public final class Judge {
    private static final int DIFFERENCES_NAMED = 3;
    private static final int STALLED_ROUNDS = 3;
    /** Fewer requests than this may all have met a cold version. */
    private static final int WARM_UP_REQUESTS = 50;

    private final Rollout rollout;
    private final Evidence evidence;
    private final Latency latency;
    private final Rate errors;
    private final Rate stableErrors;
    private final Rate stableErrorsEver;
    private final Rate unanswered;
    private final Rate stableUnanswered;

    private Judge(Rollout rollout, Evidence evidence) {
        this.rollout = rollout;
        this.evidence = evidence;
        // A version that carries most of the load queues more, so it is held to what the stable one did under load.
        this.latency =
                new Latency(evidence.rounds(), rollout.percent() > 50 ? rollout.baseline() : StableBaseline.NONE);
        Tally candidate = evidence.candidate();
        Tally stable = evidence.stable();
        Tally earlier = rollout.baseline().tally();
        this.errors = new Rate(candidate.errors(), candidate.requests());
        this.stableErrors = new Rate(stable.errors(), stable.requests());
        this.stableErrorsEver = stableErrors.plus(new Rate(earlier.errors(), earlier.requests()));
        this.unanswered = new Rate(candidate.unanswered(), candidate.requests());
        this.stableUnanswered = new Rate(stable.unanswered(), stable.requests());
    }

    /** Judges the evidence of all gateways at a time given in epoch milliseconds. */
    public static Verdict judge(Rollout rollout, Evidence evidence, long now) {
        var judge = new Judge(rollout, evidence);
        long millisLeft = rollout.plan().stepTime().toMillis() - (now - rollout.stageStartedAt());
        return judge.differences().or(judge::proof).map(Verdict::fail).orElseGet(() -> judge.passOrWait(millisLeft));
    }

    private Optional<String> differences() {
        List<Difference> stopping = evidence.differences().stream()
                .filter(each -> each.kind().stopsRollout())
                .toList();
        if (stopping.isEmpty()) {
            return Optional.empty();
        }
        String named = stopping.stream()
                .limit(DIFFERENCES_NAMED)
                .map(each -> each.describe(rollout.stable(), rollout.candidate()))
                .collect(Collectors.joining("; "));
        return Optional.of(
                stopping.size() > DIFFERENCES_NAMED
                        ? named + "; and %d more".formatted(stopping.size() - DIFFERENCES_NAMED)
                        : named);
    }

    private Optional<String> proof() {
        if (looksMoreFaulty() && errors.isWorseThan(stableErrorsEver)) {
            return Optional.of(versus("has more errors", errors, stableErrorsEver));
        }
        List<LatencyRound> stalled =
                evidence.rounds().stream().filter(Latency::isStalled).toList();
        if (unanswered.isWorseThan(stableUnanswered)
                && stalled.size() >= STALLED_ROUNDS
                && Latency.span(stalled) >= Latency.SUSTAINED_MILLIS) {
            return Optional.of(versus("leaves more requests unanswered", unanswered, stableUnanswered));
        }
        if (latency.isSlower() && evidence.candidate().requests() >= WARM_UP_REQUESTS) {
            return Optional.of(
                    "%s is slower than %s: %s".formatted(rollout.candidate(), rollout.stable(), latency.describe()));
        }
        return Optional.empty();
    }

    private Verdict passOrWait(long millisLeft) {
        long needed = rollout.plan().minRequests();
        long requests = evidence.candidate().requests();
        if (rollout.isInShadow()
                && millisLeft <= 0
                && evidence.copyable() == 0
                && evidence.stable().requests() >= needed) {
            return Verdict.pass("there were no GET requests to copy");
        }
        if (requests < needed) {
            return Verdict.waiting("waiting for requests: %s has had %d of the %d needed"
                    .formatted(rollout.candidate(), requests, needed));
        }
        if (looksMoreFaulty()) {
            return Verdict.waiting("measuring on: " + versus("may have more errors", errors, stableErrorsEver));
        }
        if (latency.looksSlower() || latency.hasStalled()) {
            return Verdict.waiting(
                    "measuring on: %s may be slower, with %s".formatted(rollout.candidate(), latency.describe()));
        }
        if (millisLeft > 0) {
            return Verdict.waiting(
                    "healthy after %d requests; %d s to go".formatted(requests, (millisLeft + 999) / 1000));
        }
        String counts = "%d requests, %d errors".formatted(requests, errors.bad());
        if (!evidence.rounds().isEmpty()) {
            return Verdict.pass(counts + ", " + latency.describe());
        }
        // With all traffic on the candidate and no GET to copy, there is nothing to time it against.
        return rollout.percent() == 100 && evidence.stable().requests() == 0
                ? Verdict.pass(counts)
                : Verdict.waiting("waiting for requests to both versions, to compare their latency");
    }

    /** Errors that the stable version has begun to share, as from bad data, are not the candidate's. */
    private boolean looksMoreFaulty() {
        return errors.looksWorseThan(stableErrors) && errors.looksWorseThan(stableErrorsEver);
    }

    private String versus(String claim, Rate candidate, Rate stable) {
        return "%s %s than %s: %s against %s"
                .formatted(rollout.candidate(), claim, rollout.stable(), candidate.describe(), stable.describe());
    }
}
