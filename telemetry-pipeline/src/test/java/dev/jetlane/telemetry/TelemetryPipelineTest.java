package dev.jetlane.telemetry;

import static dev.jetlane.telemetry.rows.MachineViews.PROFILES;
import static dev.jetlane.telemetry.rows.MachineViews.SUMMARIES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.api.Deployment;
import dev.jetlane.api.Topic;
import dev.jetlane.telemetry.rows.Profile;
import dev.jetlane.telemetry.rows.Summary;
import dev.jetlane.testkit.TestKit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TelemetryPipelineTest {
    private final TestKit kit = TestKit.of(new TelemetryPipeline());

    @Test
    void readsBothFormsOfTimeAndIgnoresOtherFields() {
        kit.publish("machine_events", """
                {"serialNum": "A", "eventTime": 1700000000000, "bitTemp": 30, "bitRPM": 900, "operator": {"id": 4}}""");
        kit.publish("machine_events", """
                {"serialNum": "A", "eventTime": "2023-11-14T23:13:29.5+01:00", "bitTemp": 20}""");

        assertThat(kit.row(SUMMARIES, "A")).contains(new Summary("A", 1_700_000_009_500L, 2, 20, 25, 30, 900.0));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"serialNum\": \"A\", \"eventTime\": 1700000000000}",
                "{\"serialNum\": \"A\", \"eventTime\": 1700000000000, \"bitTemp\": null}",
                "{\"serialNum\": \"A\", \"eventTime\": 1700000000000, \"bitTemp\": \"NaN\"}",
                "{\"serialNum\": \"A\", \"eventTime\": 1700000000, \"bitTemp\": 20}",
                "{\"serialNum\": \"A\", \"bitTemp\": 20}",
                "{\"eventTime\": 1700000000000, \"bitTemp\": 20}"
            })
    void anEventThatWouldMisleadIsADeadLetter(String event) {
        kit.publish("machine_events", event);

        assertThat(kit.deadLetters()).hasSize(1);
        assertThat(kit.rows(SUMMARIES)).isEmpty();
    }

    @Test
    void keepsTheLatestProfileUntilItIsDeleted() {
        var moved = new Profile("A", "Borvik", "Hall 2", 90, 110);
        kit.publish("machine_profiles", new Profile("A", "Borvik", "Hall 1", 90, 110));
        kit.publish("machine_profiles", moved);
        assertThat(kit.row(PROFILES, "A")).contains(moved);

        kit.publish("machine_profiles", "A", null);
        assertThat(kit.rows(PROFILES)).isEmpty();
    }

    @Test
    void declaresItsTopicsUnderTheNamesThatAreSet() {
        var declared = Deployment.of(
                List.of(new TelemetryPipeline()), Map.of("events-topic", "readings", "profiles-topic", "limits"));

        assertThat(declared.topics()).containsExactly(Topic.named("limits").compacted(), Topic.named("readings"));
        assertThat(declared.folds()).flatMap(fold -> fold.topics()).containsExactly("limits", "readings");
    }
}
