package dev.jetlane.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.alerts.MachineAlerts.Alert;
import dev.jetlane.alerts.MachineAlerts.Minute;
import dev.jetlane.telemetry.Reading;
import dev.jetlane.telemetry.TelemetryPipeline;
import dev.jetlane.telemetry.rows.Profile;
import dev.jetlane.testkit.TestKit;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class MachineAlertsTest {
    private final TestKit kit = TestKit.of(new TelemetryPipeline(), new MachineAlerts());
    private final Instant start = kit.now();

    @AfterEach
    void nothingWasRefused() {
        assertThat(kit.deadLetters()).isEmpty();
    }

    private void limit(double criticalTemp) {
        kit.publish("machine_profiles", new Profile("A", null, null, 50, criticalTemp));
    }

    private void reportAt(int second, double temp) {
        kit.advanceTo(start.plusSeconds(second));
        kit.publish("machine_events", new Reading("A", kit.now(), temp, null));
    }

    private Alert alert(String kind, int second) {
        return new Alert("A", kind, start.plusSeconds(second));
    }

    private List<Alert> alerts() {
        return kit.published("machine_alerts").stream()
                .map(record -> record.as(Alert.class))
                .toList();
    }

    @Test
    void alertsOnceEachTimeAMachineTurnsRed() {
        limit(100);
        reportAt(0, 99);
        reportAt(10, 100);
        reportAt(20, 130);
        reportAt(30, 60);
        reportAt(40, 120);

        assertThat(alerts()).containsExactly(alert("red", 10), alert("red", 40));
    }

    @Test
    void changedLimitAlertsWithNoNewReading() {
        reportAt(0, 90);
        limit(100);
        kit.advance(Duration.ofSeconds(5));
        limit(80);
        limit(70);

        assertThat(alerts()).containsExactly(alert("red", 5));
    }

    @Test
    void alertsOnceForEachSilenceAndAChangedLimitIsNoSignOfLife() {
        reportAt(0, 20);
        reportAt(59, 20);
        kit.advance(Duration.ofSeconds(30));
        limit(100);
        reportAt(600, 20);
        kit.advance(Duration.ofHours(1));

        assertThat(alerts()).containsExactly(alert("silent", 119), alert("silent", 660));
    }

    @Test
    void listsTheRedMachinesOfOneHall() {
        Map.of("A", "Hall 1, bay 1", "B", "Hall 1, bay 2", "C", "Hall 10, bay 1")
                .forEach((serial, location) -> {
                    kit.publish("machine_profiles", new Profile(serial, null, location, 50, 100));
                    kit.publish("machine_events", new Reading(serial, start, serial.equals("B") ? 99 : 120, null));
                });
        String path = "/machineheat?hall=Hall%201&red=true";
        assertThat(kit.get(path).as(MachineAlerts.Heat[].class))
                .containsExactly(new MachineAlerts.Heat("A", "Hall 1", true));

        reportAt(20, 60);
        assertThat(kit.get(path).text()).isEqualTo("[]");
    }

    @Test
    void keepsEachMinutesAverage() {
        reportAt(0, 20);
        reportAt(59, 30);
        reportAt(60, 70);
        kit.advance(Duration.ofMinutes(2));

        assertThat(kit.get("/machineminutes/A/" + start).as(Minute.class)).isEqualTo(new Minute("A", start, 2, 25, 30));
        assertThat(kit.rows(MachineAlerts.MINUTES).values())
                .extracting(Minute::averageBitTemp)
                .containsExactly(25.0, 70.0);
    }
}
