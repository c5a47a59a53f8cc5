package dev.jetlane.routing.rollout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.jetlane.refusal.Refused;
import dev.jetlane.routing.rollout.Rollout.State;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RolloutTest {
    private static final Verdict PASS = Verdict.pass("fine");
    private static final Set<String> LISTED = Set.of("v1", "v2", "v3");

    @Test
    void stepsShareTheRestAsTheEarlierRouteDid() {
        Rollout shadow = Rollout.start("s", Map.of("v1", 3.0, "v2", 1.0, "v3", 0.0), "v3", RolloutPlan.DEFAULT, 0);
        assertThat(shadow.stable()).isEqualTo("v1");
        assertThat(shadow.weights(LISTED)).isEqualTo(Map.of("v1", 3.0, "v2", 1.0, "v3", 0.0));
        assertThat(shadow.after(PASS, Evidence.NONE, 1).weights(LISTED))
                .isEqualTo(Map.of("v1", 71.25, "v2", 23.75, "v3", 5.0));
    }

    @Test
    void aPausedRolloutStaysPutButCanStillFail() {
        Rollout paused = Rollout.start("s", Map.of("v1", 1.0), "v2", RolloutPlan.DEFAULT, 0)
                .pause(1);
        assertThat(paused.after(PASS, Evidence.NONE, 2)).isEqualTo(paused);
        assertThat(paused.after(Verdict.fail("bad"), Evidence.NONE, 2).lastEvent())
                .isEqualTo("Rolled back in shadow: bad");
    }

    @Test
    void anySequenceEndsOnTheEarlierRouteOrWhollyOnTheCandidate() {
        for (int seed = 0; seed < 1000; seed++) {
            var random = new Random(seed);
            Map<String, Double> route =
                    Map.of("v1", 0.1 + random.nextDouble(), "v2", (double) random.nextInt(2), "v3", (double)
                            random.nextInt(3));
            Rollout rollout = Rollout.start("s", route, "v2", RolloutPlan.DEFAULT, 0);
            for (long now = 1; rollout.isActive(); now++) {
                Map<String, Double> weights = rollout.weights(LISTED);
                double total =
                        weights.values().stream().mapToDouble(weight -> weight).sum();
                if (!rollout.isInShadow()) {
                    assertThat(100 * weights.get("v2") / total).isCloseTo(rollout.percent(), within(1e-9));
                }
                rollout = switch (random.nextInt(20)) {
                    case 0 -> rollout.abort(Evidence.NONE, now);
                    case 1 -> rollout.promote(Evidence.NONE, now);
                    case 2 -> rollout.after(Verdict.fail("bad"), Evidence.NONE, now);
                    case 3, 4 -> rollout.pause(now);
                    case 5, 6, 7 -> rollout.resume(now);
                    default -> rollout.after(PASS, Evidence.NONE, now);
                };
            }
            Rollout ended = rollout;
            assertThat(ended.weights(LISTED))
                    .isEqualTo(ended.state() == State.PROMOTED ? Map.of("v1", 0.0, "v2", 1.0, "v3", 0.0) : route);
            assertThat(ended.after(Verdict.fail("late"), Evidence.NONE, 999)).isEqualTo(ended);
            assertThatThrownBy(() -> ended.abort(Evidence.NONE, 999)).hasMessageContaining("already ended");
        }
    }

    @Test
    void theOnlyVersionWithTrafficCannotBeRolledOut() {
        assertThatThrownBy(() -> Rollout.start("s", Map.of("v1", 0.0, "v2", 1.0), "v2", RolloutPlan.DEFAULT, 0))
                .hasMessage("s v2 already has all the traffic");
    }

    @Test
    void stepsMustRise() {
        for (List<Integer> steps : List.of(List.of(50, 25), List.of(0, 100), List.of(5, 101), List.<Integer>of())) {
            assertThatThrownBy(() -> new RolloutPlan(steps, 1, Duration.ZERO, List.of()))
                    .isInstanceOf(Refused.class);
        }
    }
}
