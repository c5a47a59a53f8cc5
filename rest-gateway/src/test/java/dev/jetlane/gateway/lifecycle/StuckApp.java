package dev.jetlane.gateway.lifecycle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Topic;
import dev.jetlane.api.View;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Three views of one topic, of which two never return from the event {@code poison}. */
public final class StuckApp implements Application {
    static final String HOLDING = "stuck-app.holding";

    public record Job(String id) {}

    static final class Last {
        private String id = "";
    }

    @Override
    public void declare(Deployment deployment) {
        String topic = deployment.topic(Topic.named("stuck").withPartitions(1));
        deployment
                .view(View.named("stuck_neighbour", Job.class))
                .from(topic, Job.class)
                .keyedBy(Job::id)
                .latest();
        deployment
                .view(View.named("stuck_fold", Job.class))
                .from(topic, Job.class)
                .keyedBy(Job::id)
                .fold(Last::new, (last, job) -> last.id = neverReturnFromPoison(job.id()), last -> new Job(last.id));
        deployment
                .view(View.named("stuck_decoder", Job.class))
                .from(topic, value -> new Job(neverReturnFromPoison(new String(value, UTF_8))))
                .keyedByRecordKey()
                .latest();
    }

    /** Ignores interrupts, as a loop that computes would. */
    private static String neverReturnFromPoison(String text) {
        while (text.contains("poison") && Boolean.getBoolean(HOLDING)) {
            Thread.interrupted();
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
        }
        return text;
    }
}
