package dev.jetlane.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.telemetry.Reading;
import dev.jetlane.telemetry.TelemetryPipeline;
import dev.jetlane.telemetry.rows.Profile;
import dev.jetlane.testkit.TestKit;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusServiceTest {
    private final TestKit kit = TestKit.of(new TelemetryPipeline(), new StatusService());

    @ParameterizedTest
    @CsvSource({"22.0, green", "22.1, orange", "30.2, orange", "30.3, red", "99, red"})
    void aSteadyTemperatureIsJudgedAgainstTheLimits(double temp, String colour) {
        kit.publish("machine_profiles", new Profile("A", "Borvik", "Hall 1", 22.1, 30.3));
        for (int second = 0; second < 10; second++) {
            kit.advance(Duration.ofSeconds(1));
            kit.publish("machine_events", new Reading("A", kit.now(), temp, null));
        }

        assertThat(kit.get("/machinestatus/A").as(Status.class).status()).isEqualTo(colour);
    }

    @Test
    void theAverageDecidesAndNotTheNewestReading() {
        kit.publish("machine_profiles", new Profile("A", "Borvik", "Hall 1", 50, 70));
        kit.publish("machine_events", new Reading("A", kit.now().minusSeconds(63), 30, 800.0));
        kit.publish("machine_events", new Reading("A", kit.now().minusSeconds(62), 80, null));

        long newest = kit.now().minusSeconds(62).toEpochMilli();
        assertThat(kit.get("/machinestatus/A").as(Status.class))
                .isEqualTo(new Status("A", newest, 2, 80, 55, 80, 800.0, 62, true, "orange"));
    }

    @Test
    void withNoProfileTheColourIsUnknown() {
        kit.publish("machine_events", new Reading("A", kit.now(), 20, null));

        assertThat(kit.get("/machinestatus/A").as(Status.class).status()).isEqualTo("unknown");
    }

    @Test
    void aMachineThatNeverReportedIsNotFound() {
        kit.publish("machine_profiles", new Profile("A", "Borvik", "Hall 1", 50, 70));

        assertThat(kit.get("/machinestatus/A").status()).isEqualTo(404);
    }
}
