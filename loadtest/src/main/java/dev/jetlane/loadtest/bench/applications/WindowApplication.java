package dev.jetlane.loadtest.bench.applications;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Slice;
import java.time.Duration;
import java.time.Instant;

/** The count and the total of each machine's speeds, in tumbling windows of two seconds. It is deployed as a jar. */
public final class WindowApplication implements Application {
    public static final String TOPIC = "speeds";
    public static final String RESULTS = "speed_totals";

    public record Speed(String serialNum, Instant eventTime, int bitRPM) {}

    public record Result(long start, long count, long total) {}

    /** One machine's window. */
    public static final class Totals {
        private long count;
        private long total;

        void add(Speed speed) {
            count++;
            total += speed.bitRPM();
        }

        Result finish(Slice slice) {
            return new Result(slice.start().toEpochMilli(), count, total);
        }
    }

    @Override
    public void declare(Deployment deployment) {
        deployment
                .window("speed_windows")
                .from(TOPIC, Speed.class)
                .keyedBy(Speed::serialNum)
                .timedBy(Speed::eventTime)
                .tumbling(Duration.ofSeconds(2))
                .fold(Totals::new, Totals::add, Totals::finish)
                .to(RESULTS);
    }
}
