package dev.jetlane.cluster.rollout;

import dev.jetlane.dispatcher.client.Dispatcher;
import dev.jetlane.dispatcher.message.Call;
import dev.jetlane.dispatcher.message.Reply;
import dev.jetlane.routing.rollout.AnswerComparison;
import dev.jetlane.routing.rollout.CallOutcome;
import dev.jetlane.routing.rollout.Evidence;
import dev.jetlane.routing.rollout.EvidenceRecorder;
import dev.jetlane.routing.rollout.Rollout;
import dev.jetlane.routing.rollout.StageClock;
import dev.jetlane.routing.rollout.VersionAnswer;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gathers one gateway's evidence during one stage. Where one of the two versions has no traffic, a sample of the other's
 * GETs is copied to it: to the candidate in shadow, and to the stable version at 100%, as a yardstick.
 */
final class EvidenceCollector implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EvidenceCollector.class);
    private static final int COPIES_IN_FLIGHT = 4;
    private static final long NANOS_BETWEEN_COPIES = Duration.ofMillis(10).toNanos();

    private final Dispatcher dispatcher;
    private final Rollout rollout;
    private final Executor threads;
    private final StageClock clock;
    private final EvidenceRecorder recorder;
    private final Semaphore slots = new Semaphore(COPIES_IN_FLIGHT);
    private final Runnable stopObserving;
    private volatile long lastCopy = System.nanoTime() - NANOS_BETWEEN_COPIES;
    private volatile boolean closed;

    /** Copies block on the given threads, so that no caller's thread ever parses or waits. */
    EvidenceCollector(Dispatcher dispatcher, Rollout rollout, Executor threads) {
        this.dispatcher = dispatcher;
        this.rollout = rollout;
        this.threads = threads;
        this.clock = new StageClock(rollout.stageStartedAt(), System.currentTimeMillis(), System::nanoTime);
        this.recorder = new EvidenceRecorder(clock.now(), new Random());
        this.stopObserving = dispatcher.observe(rollout.service(), this::finished);
    }

    long now() {
        return clock.now();
    }

    Evidence evidence(long now) {
        return recorder.evidence(now);
    }

    @Override
    public void close() {
        closed = true;
        stopObserving.run();
    }

    private void finished(Call call, Reply reply, long nanos) {
        boolean get = call.method() == Call.Method.GET;
        CallOutcome outcome = outcome(reply);
        if (reply.version().equals(rollout.stable())) {
            boolean copied = rollout.isInShadow()
                    && get
                    && tryCopy(
                            outcome == CallOutcome.UNANSWERED ? () -> tryCandidate(call) : () -> compare(call, reply));
            recorder.stable(
                    outcome,
                    copied || !rollout.isInShadow() || outcome == CallOutcome.UNANSWERED
                            ? nanos
                            : EvidenceRecorder.UNTIMED,
                    get);
        } else if (reply.version().equals(rollout.candidate()) && !rollout.isInShadow()) {
            boolean alone = rollout.percent() == 100;
            recorder.candidate(outcome, get || !alone ? nanos : EvidenceRecorder.UNTIMED);
            if (alone && get) {
                tryCopy(() -> timeStable(call));
            }
        }
    }

    private boolean tryCopy(Runnable copy) {
        long now = System.nanoTime();
        if (now - lastCopy < NANOS_BETWEEN_COPIES || !slots.tryAcquire()) {
            return false;
        }
        lastCopy = now;
        threads.execute(() -> {
            try {
                copy.run();
            } catch (RuntimeException e) {
                LOG.warn("A copy of a request to {} failed", rollout.service(), e);
            } finally {
                slots.release();
            }
        });
        return true;
    }

    private void timeStable(Call call) {
        long start = System.nanoTime();
        Reply reply = dispatcher.copy(call, rollout.stable()).join();
        recorder.stable(outcome(reply), System.nanoTime() - start, true);
    }

    /** A call that the stable version left unanswered has nothing to compare. Where the candidate does too, it shows nothing. */
    private void tryCandidate(Call call) {
        long start = System.nanoTime();
        CallOutcome outcome = outcome(dispatcher.copy(call, rollout.candidate()).join());
        if (outcome != CallOutcome.UNANSWERED) {
            recorder.candidate(outcome, System.nanoTime() - start);
        }
    }

    /** The copy counts only once it is settled, so that no stage passes on comparisons that are still open. */
    private void compare(Call call, Reply live) {
        long start = System.nanoTime();
        Reply first = dispatcher.copy(call, rollout.candidate()).join();
        long nanos = System.nanoTime() - start;
        if (outcome(first) != CallOutcome.UNANSWERED) {
            var comparison = new AnswerComparison(describe(call), rollout.plan().ignore(), answer(live), answer(first));
            boolean goOn = true;
            while (goOn) {
                goOn = askAgain(comparison, call, rollout.stable(), comparison::stableAnswered)
                        && askAgain(comparison, call, rollout.candidate(), comparison::candidateAnswered);
            }
            recorder.compared(comparison.differences());
        }
        recorder.candidate(outcome(first), nanos);
    }

    /** False where there is no need to ask, or no answer. */
    private boolean askAgain(AnswerComparison comparison, Call call, String version, Consumer<VersionAnswer> taker) {
        if (closed || comparison.isSettled()) {
            return false;
        }
        Reply reply = dispatcher.copy(call, version).join();
        boolean answered = outcome(reply) != CallOutcome.UNANSWERED;
        if (answered) {
            taker.accept(answer(reply));
        }
        return answered;
    }

    private static CallOutcome outcome(Reply reply) {
        return switch (reply.status()) {
            case 503, 504 -> CallOutcome.UNANSWERED;
            default -> reply.status() >= 500 ? CallOutcome.ERROR : CallOutcome.ANSWERED;
        };
    }

    private static VersionAnswer answer(Reply reply) {
        return reply.json()
                ? VersionAnswer.of(reply.status(), reply.body())
                : VersionAnswer.ofText(reply.status(), reply.text());
    }

    private static String describe(Call call) {
        return "/" + call.service() + (call.key().isEmpty() ? "" : "/" + call.key())
                + (call.query().isEmpty() ? "" : "?" + call.query());
    }
}
