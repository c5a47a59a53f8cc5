package dev.jetlane.cli.simulate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class SimulatedTrafficTest {
    private static final JsonMapper JSON = new JsonMapper();

    @Test
    void threeMachinesAlwaysShowAllThreeColours() {
        var shop = new MachineShop(3, new Random(1));
        for (int second = 0; second < 500; second++) {
            var colours = new ArrayList<String>();
            for (int machine = 0; machine < 3; machine++) {
                JsonNode profile = JSON.readTree(shop.profile(machine).value());
                JsonNode reading = JSON.readTree(
                        shop.reading(Instant.ofEpochSecond(second)).value());
                assertThat(reading.get("serialNum")).isEqualTo(profile.get("serialNum"));
                double temp = reading.get("bitTemp").asDouble();
                boolean warm = temp >= profile.get("warningTemp").asDouble();
                colours.add(temp >= profile.get("criticalTemp").asDouble() ? "red" : warm ? "orange" : "green");
            }
            assertThat(colours).containsExactly("green", "orange", "red");
        }
    }

    @Test
    void stockRunsOutAndIsRefilledButNeverFallsBelowZero() {
        var shop = new BeerShop(new Random(1));
        int[] levels = IntStream.range(0, 2_000)
                .map(i -> JSON.readTree(shop.stockChange().value())
                        .get("stockLevel")
                        .asInt())
                .toArray();

        assertThat(Arrays.stream(levels).min()).hasValue(0);
        assertThat(Arrays.stream(levels).skip(1_900).max().orElseThrow()).isPositive();
    }

    @Test
    void theRateHoldsWhateverTheTicks() {
        var pace = new EventRate(2.5);
        assertThat(IntStream.range(0, 5_010)
                        .mapToLong(tick -> pace.due(Duration.ofMillis(20)))
                        .sum())
                .isEqualTo(250);
    }

    @Test
    void aStallIsNotFollowedByAFlood() {
        assertThat(new EventRate(100).due(Duration.ofHours(8))).isEqualTo(100);
    }

    @Test
    void trafficThatCannotBeMadeIsRefused() {
        assertThatThrownBy(() -> new SimulatedTraffic(0, 1, true)).hasMessageContaining("1 or more");
        assertThatThrownBy(() -> new SimulatedTraffic(1, Double.NaN, true)).hasMessageContaining("above 0");
    }
}
