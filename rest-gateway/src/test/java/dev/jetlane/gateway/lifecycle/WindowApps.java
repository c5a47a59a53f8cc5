package dev.jetlane.gateway.lifecycle;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Slice;
import dev.jetlane.api.Topic;
import dev.jetlane.api.WindowBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The windows of {@link WindowResultsTest}. Each publishes to the topic of its name with {@code -results}. */
public final class WindowApps {
    static final String FAILING = "window-apps.failing";

    /** Events of this key move time on, and have no result. */
    static final String CLOCK = "clock";

    public record Tick(String key, Instant at, List<String> tags) {}

    static final class Counter {
        private long count;

        void add(Tick tick) {
            count++;
        }

        @Nullable
        String result(Slice slice) {
            if (Boolean.getBoolean(FAILING) && slice.key().equals("fragile")) {
                throw new IllegalStateException("No result today");
            }
            return slice.key().equals(CLOCK) ? null : Long.toString(count);
        }
    }

    /** Keeps its first event's own list, and adds to it. */
    static final class Tags {
        private @Nullable List<String> tags;

        void add(Tick tick) {
            if (tags == null) {
                tags = tick.tags();
            } else {
                tags.addAll(tick.tags());
            }
        }

        @Nullable
        String result(Slice slice) {
            return slice.key().equals(CLOCK) ? null : String.valueOf(tags);
        }
    }

    public static final class Standing implements Application {
        @Override
        public void declare(Deployment deployment) {
            count(deployment, "win_uploads", "win_uploads", 1, Duration.ofSeconds(1));
            count(deployment, "win_skewed", "win_skewed", 1, Duration.ofSeconds(1));
            count(deployment, "win_held", "win_held", 2, Duration.ofSeconds(1));
            count(deployment, "win_fragile", "win_fragile", 1, Duration.ofHours(1));
            count(deployment, "win_series", "win_series", 4, Duration.ofHours(1));
            count(deployment, "win_shuffled", "win_shuffled", 4, Duration.ofHours(1));
            ticks(deployment, "win_tags", "win_tags", 1)
                    .sliding(Duration.ofHours(2), Duration.ofHours(1))
                    .fold(Tags::new, Tags::add, Tags::result)
                    .to("win_tags-results");
        }
    }

    /** Counts the setting {@code topic} by the hour, under the setting {@code name}. */
    public static final class Hourly implements Application {
        @Override
        public void declare(Deployment deployment) {
            count(deployment, deployment.setting("name"), deployment.setting("topic"), 4, Duration.ofHours(1));
        }
    }

    private WindowApps() {}

    private static void count(Deployment deployment, String name, String topic, int partitions, Duration size) {
        ticks(deployment, name, topic, partitions)
                .tumbling(size)
                .fold(Counter::new, Counter::add, Counter::result)
                .to(name + "-results");
    }

    private static WindowBuilder<Tick> ticks(Deployment deployment, String name, String topic, int partitions) {
        deployment.topic(Topic.named(name + "-results").withPartitions(1));
        return deployment
                .window(name)
                .from(deployment.topic(Topic.named(topic).withPartitions(partitions)), Tick.class)
                .keyedBy(Tick::key)
                .timedBy(Tick::at);
    }
}
