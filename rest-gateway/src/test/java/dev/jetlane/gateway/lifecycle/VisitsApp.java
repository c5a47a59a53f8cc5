package dev.jetlane.gateway.lifecycle;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Topic;
import dev.jetlane.api.View;
import java.time.Duration;
import java.time.Instant;

/** Sessions kept as rows, in the version and with the gap that the settings give. */
public final class VisitsApp implements Application {
    public record Click(String user, Instant at) {}

    public record Visit(String visitor, int clicks) {}

    static final class Clicks {
        private int count;
    }

    @Override
    public void declare(Deployment deployment) {
        String ignored = deployment.setting("ignored", "");
        String name = deployment.setting("name", "win");
        deployment
                .window(name + "_visiting", deployment.setting("version"))
                .from(deployment.topic(Topic.named(name + "_clicks").withPartitions(1)), Click.class)
                .filter(click -> !click.user().equals(ignored))
                .keyedBy(Click::user)
                .timedBy(Click::at)
                .session(Duration.parse(deployment.setting("gap")))
                .allowedLateness(Duration.ZERO)
                .fold(
                        Clicks::new,
                        (clicks, click) -> clicks.count++,
                        (clicks, slice) -> new Visit(slice.key(), clicks.count))
                .into(View.named(name + "_visits", Visit.class));
    }

    /** A view on those rows. */
    public static final class Longer implements Application {
        @Override
        public void declare(Deployment deployment) {
            deployment
                    .view(View.named("win_longer", Visit.class))
                    .from(View.named("win_visits", Visit.class))
                    .filter(visit -> visit.clicks() > 1)
                    .map(visit -> visit);
        }
    }
}
