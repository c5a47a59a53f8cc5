package dev.jetlane.gateway;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Topic;
import java.util.List;
import java.util.Map;

/** Applications for the tests of releases. */
public final class ReleaseApps {
    private ReleaseApps() {}

    /** Versions that require a token where their name starts with "closed". The first that is listed gets the weight. */
    public static final class OpenAndClosed implements Application {
        @Override
        public void declare(Deployment deployment) {
            String service = deployment.setting("service");
            for (String version : deployment.setting("versions").split(",")) {
                var builder = deployment.service(service, version);
                if (version.startsWith("closed")) {
                    builder.requireToken();
                }
                builder.get(request -> "same");
            }
        }
    }

    /** Version v1 never answers, and v2 does. */
    public static final class HangingAndFixed implements Application {
        @Override
        public void declare(Deployment deployment) {
            deployment.service("stuck", "v1").get(request -> {
                new java.util.concurrent.CountDownLatch(1).await();
                return "never";
            });
            deployment.service("stuck", "v2").get(request -> "fixed");
        }
    }

    /** Two versions that disagree on a value, which holds the query's {@code who}, under a field named by it too. */
    public static final class Disagreeing implements Application {
        @Override
        public void declare(Deployment deployment) {
            for (String version : List.of("v1", "v2")) {
                deployment.service("disputed", version).get(request -> {
                    String who = request.query("who").orElseThrow();
                    return Map.of("owner", who + version, "balances", Map.of(who, version));
                });
            }
        }
    }

    /** A service with three topics of its own. */
    public static final class WithTopics implements Application {
        @Override
        public void declare(Deployment deployment) {
            for (String topic : List.of("late-earlier", "late-empty", "late-written")) {
                deployment.topic(Topic.named(topic).withPartitions(1));
            }
            deployment.service("late", "v1").get(request -> "here");
        }
    }
}
