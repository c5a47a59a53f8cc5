package dev.jetlane.routing.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.routing.rollout.Rollout.State;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** Plays whole rollouts on two simulated gateways, on a machine whose speed jumps about. */
class JudgeTest {
    private static final RolloutPlan PLAN =
            new RolloutPlan(List.of(5, 25, 50, 100), 100, Duration.ofSeconds(5), List.of());
    private static final Version HEALTHY = (now, random) -> new Result(CallOutcome.ANSWERED, 1);

    record Result(CallOutcome outcome, double slowdown) {}

    interface Version {
        Result answer(long now, Random random);
    }

    @Test
    void aHealthyVersionIsPromoted() {
        forSeeds(seed -> play(seed, HEALTHY, HEALTHY), State.PROMOTED, "Promoted");
    }

    @Test
    void aColdStartIsForgiven() {
        Version cold = (now, random) -> new Result(CallOutcome.ANSWERED, 1 + 200 * Math.exp(-now / 1000.0));
        forSeeds(seed -> play(seed, HEALTHY, cold), State.PROMOTED, "Promoted");
    }

    @Test
    void aFailoverIsForgivenEvenIfTheCandidateComesBackLater() {
        forSeeds(seed -> play(seed, outage(seed * 300L, 1000), outage(seed * 300L, 4000)), State.PROMOTED, "Promoted");
    }

    @Test
    void errorsThatBothVersionsHaveAreForgiven() {
        forSeeds(seed -> play(seed, throwing(0.1, 0), throwing(0.1, 0)), State.PROMOTED, "Promoted");
    }

    @Test
    void fivePercentOfErrorsAreCaught() {
        forSeeds(seed -> play(seed, HEALTHY, throwing(0.05, 0)), State.ROLLED_BACK, "v2 has more errors than v1");
    }

    @Test
    void errorsThatBeginAfterTheShadowStageAreCaught() {
        forSeeds(seed -> play(seed, HEALTHY, throwing(0.05, 6000)), State.ROLLED_BACK, "v2 has more errors than v1");
    }

    @Test
    void aTenTimesSlowerVersionIsCaughtInShadow() {
        forSeeds(
                seed -> play(seed, HEALTHY, (now, random) -> new Result(CallOutcome.ANSWERED, 10)),
                State.ROLLED_BACK,
                "in shadow: v2 is slower than v1");
    }

    @Test
    void aVersionThatHangsOnSomeKeysIsCaught() {
        Version hanging = (now, random) ->
                new Result(random.nextDouble() < 0.05 ? CallOutcome.UNANSWERED : CallOutcome.ANSWERED, 1);
        forSeeds(seed -> play(seed, HEALTHY, hanging), State.ROLLED_BACK, "unanswered");
    }

    @Test
    void withTooFewRequestsItWaitsAndSaysSo() {
        var evidence = new Evidence(new Tally(7, 0, 0), new Tally(7, 0, 0), 7, List.of(), List.of());
        assertThat(Judge.judge(start(), evidence, 1_000_000))
                .isEqualTo(Verdict.waiting("waiting for requests: v2 has had 7 of the 100 needed"));
    }

    @Test
    void aServiceWithOnlyPostsLeavesTheShadowStage() {
        var evidence = new Evidence(new Tally(500, 0, 0), Tally.NONE, 0, List.of(), List.of());
        assertThat(Judge.judge(start(), evidence, 5000)).isEqualTo(Verdict.pass("there were no GET requests to copy"));
    }

    @Test
    void aStageLastsItsTimeWhereTheClockWasSetBackAfterItBegan() {
        var nanos = new AtomicLong(-77);
        var clock =
                new StageClock(start().stageStartedAt(), -Duration.ofMinutes(10).toMillis(), nanos::get);
        var evidence = new Evidence(new Tally(500, 0, 0), Tally.NONE, 0, List.of(), List.of());

        nanos.addAndGet(PLAN.stepTime().minusMillis(1).toNanos());
        assertThat(Judge.judge(start(), evidence, clock.now()).result()).isEqualTo(Verdict.Result.WAIT);
        nanos.addAndGet(Duration.ofMillis(1).toNanos());
        assertThat(Judge.judge(start(), evidence, clock.now()).result()).isEqualTo(Verdict.Result.PASS);
    }

    private static Version throwing(double share, long from) {
        return (now, random) ->
                new Result(now >= from && random.nextDouble() < share ? CallOutcome.ERROR : CallOutcome.ANSWERED, 1);
    }

    private static Version outage(long from, long millis) {
        return (now, random) -> now >= from && now < from + millis
                ? new Result(random.nextBoolean() ? CallOutcome.UNANSWERED : CallOutcome.ANSWERED, 1000)
                : HEALTHY.answer(now, random);
    }

    private static void forSeeds(IntFunction<Rollout> play, State state, String reason) {
        for (int seed = 0; seed < 100; seed++) {
            Rollout ended = play.apply(seed);
            assertThat(ended.lastEvent()).as("seed %d", seed).contains(reason);
            assertThat(ended.state()).isEqualTo(state);
        }
    }

    private static Rollout start() {
        return Rollout.start("s", Map.of("v1", 1.0), "v2", PLAN, 0);
    }

    private static Rollout play(int seed, Version stable, Version candidate) {
        var random = new Random(seed);
        int perTick = 10 + random.nextInt(100);
        Rollout rollout = start();
        long now = 0;
        while (rollout.isActive() && now < 600_000) {
            Rollout stage = rollout;
            List<EvidenceRecorder> gateways =
                    List.of(new EvidenceRecorder(now, random), new EvidenceRecorder(now, random));
            while (rollout.equals(stage) && now < 600_000) {
                now += 500;
                double noise = random.nextInt(5) == 0 ? 1 + random.nextInt(30) : 1;
                Evidence evidence = Evidence.NONE;
                for (EvidenceRecorder gateway : gateways) {
                    for (int i = 0; i < perTick; i++) {
                        boolean toCandidate = random.nextInt(100) < stage.percent();
                        boolean copied = stage.percent() % 100 == 0;
                        if (toCandidate || copied) {
                            Result result = candidate.answer(now, random);
                            gateway.candidate(result.outcome(), nanos(result, noise, random));
                        }
                        if (!toCandidate || copied) {
                            Result result = stable.answer(now, random);
                            gateway.stable(result.outcome(), nanos(result, noise, random), true);
                        }
                    }
                    evidence = evidence.plus(gateway.evidence(now));
                }
                rollout = stage.after(Judge.judge(stage, evidence, now), evidence, now);
            }
        }
        return rollout;
    }

    private static long nanos(Result result, double noise, Random random) {
        return (long) (1e6 * result.slowdown() * noise * Math.exp(0.5 * random.nextGaussian()));
    }
}
