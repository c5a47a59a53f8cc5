package dev.jetlane.routing.rollout;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Random;

/** Gathers one gateway's {@link Evidence} for one stage, in bounded memory. Thread-safe. */
public final class EvidenceRecorder {
    /** In place of a duration: the request counts, but the other version has none like it to time it against. */
    public static final long UNTIMED = -1;

    private static final int SAMPLES = 512;
    private static final int ROUNDS_KEPT = 40;
    private static final long ROUND_MILLIS = 1000;
    private static final int ROUND_REQUESTS = 3;

    private final Side stable = new Side();
    private final Side candidate = new Side();
    private final Deque<LatencyRound> rounds = new ArrayDeque<>();
    private final Random random;
    private List<Difference> differences = List.of();
    private long copyable;
    private long roundStart;

    public EvidenceRecorder(long now, Random random) {
        this.roundStart = now;
        this.random = random;
    }

    public synchronized void stable(CallOutcome outcome, long nanos, boolean isGet) {
        stable.add(outcome, nanos);
        copyable += isGet ? 1 : 0;
    }

    public synchronized void candidate(CallOutcome outcome, long nanos) {
        candidate.add(outcome, nanos);
    }

    public synchronized void compared(List<Difference> found) {
        if (!found.isEmpty()) {
            differences = Difference.merge(differences, found);
        }
    }

    /** Everything so far. Rounds end here, so call it at least once a second. */
    public synchronized Evidence evidence(long now) {
        boolean enough = stable.inRound >= ROUND_REQUESTS
                && (candidate.inRound >= ROUND_REQUESTS || candidate.unansweredInRound > 0);
        if (enough && now - roundStart >= ROUND_MILLIS) {
            rounds.addLast(new LatencyRound(now, stable.endRound(), candidate.endRound()));
            if (rounds.size() > ROUNDS_KEPT) {
                rounds.removeFirst();
            }
            roundStart = now;
        }
        return new Evidence(stable.tally(), candidate.tally(), copyable, List.copyOf(rounds), differences);
    }

    private final class Side {
        /** An even sample of the round's latencies. */
        final long[] reservoir = new long[SAMPLES];

        long requests;
        long errors;
        long unanswered;
        int inRound;
        int unansweredInRound;

        void add(CallOutcome outcome, long nanos) {
            requests++;
            errors += outcome == CallOutcome.ERROR ? 1 : 0;
            unanswered += outcome == CallOutcome.UNANSWERED ? 1 : 0;
            if (nanos == UNTIMED) {
                return;
            }
            unansweredInRound += outcome == CallOutcome.UNANSWERED ? 1 : 0;
            int slot = inRound < SAMPLES ? inRound : random.nextInt(inRound);
            if (slot < SAMPLES) {
                reservoir[slot] = nanos;
            }
            inRound = Math.min(inRound + 1, Integer.MAX_VALUE - 1);
        }

        Tally tally() {
            return new Tally(requests, errors, unanswered);
        }

        LatencyRound.Timing endRound() {
            int size = Math.min(inRound, SAMPLES);
            Arrays.sort(reservoir, 0, size);
            var timing = new LatencyRound.Timing(
                    inRound, unansweredInRound, reservoir[size / 2] / 1e6, reservoir[(size - 1) * 9 / 10] / 1e6);
            inRound = 0;
            unansweredInRound = 0;
            return timing;
        }
    }
}
