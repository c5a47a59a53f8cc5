package dev.jetlane.alerts;

import dev.jetlane.api.Application;
import dev.jetlane.api.Context;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Events;
import dev.jetlane.api.Slice;
import dev.jetlane.api.Topic;
import dev.jetlane.api.View;
import java.time.Duration;
import java.time.Instant;
import java.util.DoubleSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** Alerts when a machine turns red or goes silent, and keeps its averages by minute. Needs the telemetry pipeline. */
public final class MachineAlerts implements Application {
    record Reading(String serialNum, Instant eventTime, double bitTemp) {}

    record Summary(String serialNum, double averageBitTemp10s) {}

    record Profile(@Nullable String location, double criticalTemp) {
        /** A location is such as {@code Hall 2, bay 7}. */
        @Nullable
        String hall() {
            return location == null ? null : location.split(",", 2)[0];
        }
    }

    record Heat(String serialNum, @Nullable String hall, boolean red) {
        static Heat of(Summary summary, @Nullable Profile profile) {
            return profile == null
                    ? new Heat(summary.serialNum, null, false)
                    : new Heat(summary.serialNum, profile.hall(), summary.averageBitTemp10s >= profile.criticalTemp);
        }
    }

    record Alert(String serialNum, String kind, Instant time) {}

    record Alarms(boolean red, boolean silent) {}

    record Minute(String serialNum, Instant start, long readings, double averageBitTemp, double maxBitTemp) {}

    static final class Machine {
        private boolean red;
        private boolean silent;

        void heated(Heat heat, Context context) {
            if (heat.red && !red) {
                alert("red", context);
            }
            red = heat.red;
        }

        void wentSilent(String timer, Context context) {
            silent = true;
            alert("silent", context);
        }

        private static void alert(String kind, Context context) {
            context.emit(ALERTS_TOPIC, context.key(), new Alert(context.key(), kind, context.time()));
        }
    }

    static final class Temperatures {
        private final DoubleSummaryStatistics bit = new DoubleSummaryStatistics();

        void add(Reading reading) {
            bit.accept(reading.bitTemp);
        }

        Minute minute(Slice slice) {
            return new Minute(slice.key(), slice.start(), bit.getCount(), bit.getAverage(), bit.getMax());
        }
    }

    static final String ALERTS_TOPIC = "machine_alerts";
    static final View<Summary> SUMMARIES = View.named("machine_status_summary", Summary.class);
    static final View<Profile> PROFILES = View.named("machine_profiles", Profile.class);
    static final View<Heat> HEAT = View.named("machine_heat", Heat.class);
    static final View<Alarms> ALARMS = View.named("machine_alarms", Alarms.class);
    static final View<Minute> MINUTES = View.named("machine_minutes", Minute.class);

    @Override
    public void declare(Deployment deployment) {
        String readings = deployment.setting("events-topic", "machine_events");
        Duration silence = Duration.parse(deployment.setting("silent-after", "PT1M"));
        String heat = deployment.topic(Topic.named("machine_heat").compacted());
        deployment.topic(Topic.named(ALERTS_TOPIC));

        deployment
                .view(HEAT)
                .indexedBy("hall", "red")
                .changesTo(heat)
                .from(SUMMARIES)
                .join(PROFILES, Summary::serialNum, Heat::of);
        deployment
                .view(ALARMS)
                .state(Machine::new, machine -> new Alarms(machine.red, machine.silent))
                .on(Events.from(heat, Heat.class).keyedByRecordKey(), Machine::heated)
                .on(Events.from(readings, Reading.class).keyedBy(Reading::serialNum), (machine, reading, context) -> {
                    machine.silent = false;
                    context.after("silent", silence);
                })
                .onTimer(Machine::wentSilent);

        deployment
                .window(MINUTES.name())
                .from(readings, Reading.class)
                .keyedBy(Reading::serialNum)
                .timedBy(Reading::eventTime)
                .tumbling(Duration.ofMinutes(1))
                .fold(Temperatures::new, Temperatures::add, Temperatures::minute)
                .into(MINUTES);
        deployment.service("machineheat", "v1").serving(HEAT);
        deployment.service("machineminutes", "v1").serving(MINUTES);
    }
}
