package dev.jetlane.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.telemetry.Reading;
import dev.jetlane.telemetry.TelemetryPipeline;
import dev.jetlane.testkit.TestKit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatusServiceTest {
    private final TestKit kit = TestKit.of(new TelemetryPipeline(), new StatusService());

    @Test
    void answersWithTheSummaryAndNoColour() {
        kit.publish("machine_events", new Reading("A", kit.now(), 41.5, null));

        assertThat(kit.get("/machinestatus/A").text()).isEqualToIgnoringWhitespace("""
                {"serialNum": "A", "eventTime": 1767225600000, "eventCount": 1, "bitTemp": 41.5, "averageBitTemp10s": 41.5,
                 "maxBitTemp10s": 41.5, "averageBitRPM10s": null, "ageSeconds": 0, "stale": false}""");
    }

    @ParameterizedTest
    @CsvSource({"-5000, 0, false", "60000, 60, false", "60001, 60, true", "3600000, 3600, true"})
    void aMachineIsStaleOnceSilentForOverAMinute(long silentMillis, long ageSeconds, boolean stale) {
        kit.publish("machine_events", new Reading("A", kit.now().minusMillis(silentMillis), 20, null));

        assertThat(kit.get("/machinestatus/A").as(Status.class))
                .returns(ageSeconds, Status::ageSeconds)
                .returns(stale, Status::stale);
    }

    @Test
    void anUnknownMachineIsNotFound() {
        assertThat(kit.get("/machinestatus/A").status()).isEqualTo(404);
    }
}
