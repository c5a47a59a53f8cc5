package dev.jetlane.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.pipelines.Samples;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ActuatorTest extends PipelineSuite {
    ActuatorTest(LocalStack stack) {
        super(stack);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/health", "/health/liveness", "/health/readiness"})
    void healthKeepsItsShape(String path) {
        await().untilAsserted(() -> {
            LocalStack.Answer health = open(path, "*/*");
            assertThat(health.ok()).hasToString("{\"status\":\"UP\",\"waitingFor\":[]}");
            assertThat(health.headers().firstValue("Content-Type")).contains("application/json");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/env", "/heapdump", "/threaddump", "/beans", "/configprops", "/loggers", "/metrics"})
    void thereIsNoOtherEndpoint(String path) {
        open(path, "*/*").problem(404);
    }

    @Test
    void metricsAreOnlyPulledAndNameNoFolder() {
        assertThat(stack.gateway().bean(MeterRegistry.class)).isInstanceOf(PrometheusMeterRegistry.class);
        assertThat(Metrics.globalRegistry.getRegistries()).isEmpty();
        assertThat(scrape())
                .contains("jetlane_members 1", "jvm_memory_used_bytes", "jvm_threads_live_threads", "process_uptime")
                .doesNotContain(Path.of("").toAbsolutePath().toString(), "jvm_info");
        assertThat(open("/prometheus", "application/openmetrics-text;version=1.0.0")
                        .text())
                .endsWith("# EOF\n");
    }

    @Test
    void everyKindOfWorkHasTheFiguresThatTheAlertRulesNameUntilItGoes() throws IOException {
        String subscription = "/api/topics/metered-sales/subscriptions/audit";
        stack.deploy(Apps.Totals.class, Map.of("view", "metered")).ok();
        stack.deploy(Apps.Lookup.class, Map.of("view", "metered", "service", "meter"))
                .ok();
        rig.deploy(Samples.Counting.class, Map.of("topic", "metered-sales", "map", "metered_counts"))
                .ok();
        stack.call("PUT", subscription, "").ok();
        stack.call("PUT", "/api/topics/metered-quiet", "{}").ok();
        String hook = "{\"topic\":\"metered-quiet\",\"url\":\"http://127.0.0.1:%d/meter\"}";
        stack.call(
                        "PUT",
                        "/api/webhooks/metered",
                        hook.formatted(stack.gateway().port()))
                .ok();
        stack.publish("metered-sales", "{\"product\":\"ale\",\"units\":1}", "not json");

        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(scrape())
                        .contains(
                                "jetlane_view_rows{version=\"v1\",view=\"metered\"} 1",
                                "jetlane_view_problem{version=\"v1\",view=\"metered\"} 0",
                                "jetlane_pipeline_running{pipeline=\"Counting\",version=\"v1\"} 1",
                                "jetlane_pipeline_dead_letters{pipeline=\"Counting\",version=\"v1\"} 1",
                                "jetlane_subscription_backlog{subscription=\"audit\",topic=\"metered-sales\"} 2",
                                "jetlane_webhook_backlog{topic=\"metered-quiet\",webhook=\"metered\"} 0"));
        List<String> named = Pattern.compile("jetlane_\\w+")
                .matcher(Files.readString(Path.of("../docs/alerts.yml")))
                .results()
                .map(MatchResult::group)
                .toList();
        assertThat(scrape().lines().map(line -> line.split("[{ ]", 2)[0])).containsAll(named);

        for (String path : List.of(
                subscription,
                "/api/webhooks/metered",
                "/api/deployments/meter/v1?force=true",
                "/api/deployments/metered/v1")) {
            assertThat(stack.call("DELETE", path, "").status()).as(path).isBetween(200, 299);
        }
        await().untilAsserted(() -> assertThat(scrape()).doesNotContain("\"metered"));
    }

    private String scrape() {
        return open("/prometheus", "*/*").text();
    }

    private LocalStack.Answer open(String path, String accept) {
        return stack.call("GET", "/actuator" + path, "", "Authorization", "none", "Accept", accept);
    }
}
