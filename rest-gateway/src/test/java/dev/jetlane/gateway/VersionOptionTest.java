package dev.jetlane.gateway;

import static dev.jetlane.gateway.JsonApi.eventually;
import static dev.jetlane.gateway.JsonApi.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.pipelines.Samples;
import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Topic;
import dev.jetlane.api.View;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** One jar, deployed under several versions with other settings. */
@ExtendWith(LocalStack.Shared.class)
class VersionOptionTest {

    public record Sale(String product, int units) {}

    public record Units(long units) {}

    /** A view, a window and a service, each with a setting of its own. */
    public static final class Tuned implements Application {
        @Override
        public void declare(Deployment deployment) {
            String topic = deployment.topic(Topic.named("tuned-sales").withPartitions(1));
            int factor = Integer.parseInt(deployment.setting("factor", "1"));
            int bonus = Integer.parseInt(deployment.setting("bonus", "0"));
            View<Units> units = View.named("tuned_units", Units.class);
            deployment
                    .view(units)
                    .from(topic, Sale.class)
                    .keyedBy(Sale::product)
                    .latest(sale -> new Units((long) factor * sale.units()));
            deployment
                    .window("tuned_hours")
                    .from(topic, Sale.class)
                    .keyedBy(Sale::product)
                    .tumbling(Duration.ofHours(1))
                    .fold(() -> new int[1], (int[] count, Sale sale) -> count[0]++, (count, slice) -> count[0])
                    .to(deployment.setting("results", "tuned-results"));
            deployment
                    .service("tuned", "v1")
                    .joining(units, units)
                    .answer((request, row, same) -> new Units(row.units() + bonus));
        }
    }

    public static final class Twice implements Application {
        @Override
        public void declare(Deployment deployment) {
            List.of("v1", "v2")
                    .forEach(version -> deployment.service("twice", version).get(request -> version));
        }
    }

    private final LocalStack stack;
    private final JsonApi api;

    VersionOptionTest(LocalStack stack) {
        this.stack = stack;
        this.api = new JsonApi(stack);
    }

    private List<String> deploy(String query, Map<String, String> settings) {
        return stack.deploy(Apps.jar(Tuned.class), settings, query)
                .ok()
                .path("units")
                .valueStream()
                .map(unit -> Stream.of("name", "version", "outcome")
                        .map(field -> unit.path(field).asString())
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    private void undeploy(String... units) {
        Stream.of(units).forEach(unit -> api.call("DELETE", "/api/deployments/" + unit + "?force=true", ""));
    }

    @Test
    void whatASettingChangesGetsTheVersionAndKeepsItThroughARestart() {
        deploy("", Map.of());
        api.awaitRead("tuned_units", api.publish("tuned-sales", "{'product':'tea','units':3}"));
        assertThat(stack.deploy(Tuned.class, Map.of("bonus", "100")).problem(409))
                .contains("--version");

        assertThat(deploy("?version=v2", Map.of("bonus", "100")))
                .containsExactly("tuned_units v1 unchanged", "tuned_hours v1 unchanged", "tuned v2 deployed");
        assertThat(deploy("?version=v2", Map.of("bonus", "100"))).allMatch(unit -> unit.endsWith("unchanged"));
        stack.deploy(Apps.jar(Tuned.class), Map.of("bonus", "5"), "?version=v2").problem(409);
        assertThat(deploy("?version=v3", Map.of("factor", "2", "results", "tuned-more")))
                .containsExactly("tuned_units v3 deployed", "tuned_hours v3 deployed", "tuned v3 deployed");

        var rig = new PipelineRig(stack);
        rig.deploy(Samples.Counting.class, Map.of("topic", "tuned-sales", "map", "tuned_first"))
                .ok();
        stack.deploy(
                        PipelineRig.jar(Samples.Counting.class),
                        Map.of("topic", "tuned-sales", "map", "tuned_second"),
                        "?version=v2")
                .ok();

        stack.restartMember(() -> {});
        eventually(() -> assertThat(api.get("/tuned/tea")).isEqualTo(json("{'units':3}")));
        rig.awaitMap("tuned_second", Map.of("tea", 1L));
        assertThat(rig.status("Counting").path("versions").propertyNames()).containsExactly("v1", "v2");
        eventually(() -> api.call("POST", "/api/rollouts/tuned", "{'version':'v2'}"));
        api.call("POST", "/api/rollouts/tuned/promote", "");
        eventually(() -> api.call("POST", "/api/upgrades/tuned_units/switch", "{'version':'v3'}"));
        eventually(() -> assertThat(api.get("/tuned/tea")).isEqualTo(json("{'units':106}")));

        undeploy(
                "tuned/v1",
                "tuned/v3",
                "tuned/v2",
                "tuned_units/v1",
                "tuned_units/v3",
                "tuned_hours/v1",
                "tuned_hours/v3",
                "Counting/v1",
                "Counting/v2");
        assertThat(api.get("/api/deployments").findValuesAsString("name")).noneMatch(name -> name.startsWith("tuned"));
    }

    @Test
    void aVersionThatCannotBeGivenIsRefused() {
        assertThat(stack.deploy(Apps.jar(Twice.class), Map.of(), "?version=v3").problem(400))
                .contains("several versions of 'twice'");
        assertThat(stack.deploy(Apps.jar(Twice.class), Map.of(), "?version=a_b").problem(400))
                .contains("'a_b'");
    }
}
