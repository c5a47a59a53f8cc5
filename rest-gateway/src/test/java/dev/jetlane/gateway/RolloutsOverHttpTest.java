package dev.jetlane.gateway;

import static dev.jetlane.gateway.JsonApi.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.map.IMap;
import dev.jetlane.cluster.Platform;
import dev.jetlane.cluster.rollout.RolloutDriver;
import dev.jetlane.cluster.rollout.Rollouts;
import dev.jetlane.dispatcher.client.Dispatcher;
import dev.jetlane.dispatcher.client.DispatcherOptions;
import dev.jetlane.dispatcher.message.Call;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

@ExtendWith(LocalStack.Shared.class)
class RolloutsOverHttpTest {
    private final LocalStack stack;
    private final JsonApi api;

    RolloutsOverHttpTest(LocalStack stack) {
        this.stack = stack;
        this.api = new JsonApi(stack);
    }

    @Test
    void examplesOfDifferencesExpireAndNeverReachTheControlLog() {
        stack.deploy(ReleaseApps.Disagreeing.class, Map.of()).ok();
        api.call("POST", "/api/rollouts/disputed", "{'version':'v2'}");

        eventually(() -> {
            api.get("/disputed?who=ann-4711");
            assertThat(api.get("/api/rollouts/disputed").path("state").asString())
                    .isEqualTo("rolled_back");
        });

        JsonNode report = api.get("/api/rollouts/disputed");
        assertThat(report.path("message").asString()).contains("field 'owner' differs", "field 'balances.*' differs");
        assertThat(report.path("differences").toString())
                .contains("balances.ann-4711", "/disputed?who=ann-4711", "ann-4711v2");
        assertThat(new TopicClient(stack).read("_jetlane.control"))
                .anyMatch(record -> record.value().contains("'owner' differs"))
                .noneMatch(record -> record.value().contains("ann-4711"));

        IMap<String, String> examples = stack.member().hazelcast().getMap("jetlane.rollout-differences.1");
        assertThat(examples.keySet())
                .isNotEmpty()
                .allMatch(key -> examples.getEntryView(key).getTtl()
                        == Duration.ofDays(1).toMillis());
        eventually(() -> {
            examples.clear();
            assertThat(api.get("/api/rollouts/disputed").path("differences").toString())
                    .contains("owner")
                    .doesNotContain("ann-4711");
        });
    }

    /** The calls go through a gateway's parts with a short deadline, since each one to v1 lasts until then. */
    @Test
    void aFixForAVersionThatHangsIsPromoted() {
        stack.deploy(ReleaseApps.HangingAndFixed.class, Map.of()).ok();
        Platform platform = stack.platform();
        var rollouts = new Rollouts(platform.hazelcast(), platform.control(), platform.routes());
        var options = DispatcherOptions.forGateway().withTimeout(Duration.ofMillis(500));

        try (Dispatcher dispatcher = Dispatcher.start(platform.hazelcast(), options);
                RolloutDriver ignored = RolloutDriver.start(platform.control(), dispatcher, rollouts)) {
            api.call(
                    "POST",
                    "/api/rollouts/stuck",
                    "{'version':'v2','steps':[50,100],'minRequests':5,'stepTime':'PT0S'}");

            eventually(() -> {
                var unused = dispatcher.send(Call.get("stuck", ""));
                assertThat(api.get("/api/rollouts/stuck").path("message").asString())
                        .startsWith("Promoted");
            });
        }
        assertThat(api.get("/stuck").asString()).isEqualTo("fixed");
    }
}
