package dev.jetlane.gateway.lifecycle;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Topic;
import dev.jetlane.api.View;
import java.util.ArrayList;
import java.util.List;

/** Lists the numbers of each key's events, and refuses those whose flaw is above the setting {@code tolerance}. */
public final class TolerantApp implements Application {
    public record Numbered(String key, int number, int flaw) {}

    public record Taken(List<Integer> numbers) {}

    static final class Seen {
        private List<Integer> numbers = new ArrayList<>();

        /** Throws after the change, which must then be undone. */
        void add(Numbered event, int tolerance) {
            numbers.add(event.number());
            if (event.flaw() > tolerance) {
                throw new IllegalArgumentException("Too flawed");
            }
        }
    }

    @Override
    public void declare(Deployment deployment) {
        String name = deployment.setting("name");
        int tolerance = Integer.parseInt(deployment.setting("tolerance"));
        deployment
                .view(View.named(name, Taken.class), deployment.setting("version"))
                .from(deployment.topic(Topic.named(name).withPartitions(2)), Numbered.class)
                .keyedBy(Numbered::key)
                .fold(
                        Seen::new,
                        (seen, event) -> seen.add(event, tolerance),
                        seen -> new Taken(List.copyOf(seen.numbers)));
    }
}
