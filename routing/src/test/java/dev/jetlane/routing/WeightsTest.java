package dev.jetlane.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WeightsTest {
    private static final int KEYS = 20_000;

    @Test
    void sharesAreRelativeAndZeroGetsNothing() {
        Weights weights = Weights.of(Map.of("v1", 0, "v2", 4.5, "v3", 0.5, "v4", 0));

        Map<String, Long> random = count(i -> weights.pick((double) i / KEYS));
        Map<String, Long> sticky = count(i -> weights.pickSticky("user-" + i));

        assertThat(random).containsOnlyKeys("v2", "v3");
        assertThat(random.get("v3")).isCloseTo(2000, within(1L));
        assertThat(sticky).containsOnlyKeys("v2", "v3");
        assertThat(sticky.get("v3")).isCloseTo(2000, within(150L));
        assertThat(weights.pick(Math.nextDown(1.0))).isEqualTo("v3");
    }

    @Test
    void growingAWeightMovesStickyKeysOnlyToThatVersion() {
        var random = new Random(1);
        for (int round = 0; round < 5000; round++) {
            Weights before =
                    Weights.of(Map.of("v1", random.nextInt(10), "v2", random.nextDouble(), "v3", random.nextInt(3)));
            String grown = "v" + (1 + random.nextInt(3));
            Weights after = before.with(grown, before.weight(grown) + random.nextDouble() * 5);
            String key = Long.toString(random.nextLong());

            assertThat(after.pickSticky(key)).isIn(before.pickSticky(key), grown);
        }
    }

    private static Map<String, Long> count(IntFunction<String> pick) {
        return IntStream.range(0, KEYS)
                .mapToObj(pick)
                .collect(Collectors.groupingBy(version -> version, Collectors.counting()));
    }
}
