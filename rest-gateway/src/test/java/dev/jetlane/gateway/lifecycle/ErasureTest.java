package dev.jetlane.gateway.lifecycle;

import static dev.jetlane.gateway.JsonApi.eventually;
import static dev.jetlane.gateway.JsonApi.json;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.gateway.Apps;
import dev.jetlane.gateway.JsonApi;
import dev.jetlane.gateway.LocalStack;
import dev.jetlane.state.Broker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

/** What follows an erasure is read once, and never tried again, except where the manual gives it time. */
@ExtendWith(LocalStack.Shared.class)
class ErasureTest {

    private final LocalStack stack;
    private final JsonApi api;
    private final Deployed deployed;

    ErasureTest(LocalStack stack) {
        this.stack = stack;
        api = new JsonApi(stack);
        deployed = new Deployed(stack);
    }

    @AfterEach
    void undeploy() {
        deployed.close();
    }

    @Test
    void aKeyLeavesEveryVersionTheViewsOnItAndOurTopics() {
        Map<String, String> settings = Map.of("name", "gone");
        deployed.deploy(ChainApps.Chain.class, settings, "");
        deployed.deploy(ChainApps.Capitals.class, settings, "");
        String position = api.publish(
                        "gone-orders",
                        "{'id':'order-of-ann','customer':'ann-4711','units':[2]}",
                        "{'id':'2','customer':'bob','units':[7]}")
                + ","
                + api.publish(
                        "gone-customers",
                        "{'id':'ann-4711','country':'atlantis'}",
                        "{'id':'ann-4711','country':['atlantis']}",
                        "{'id':'bob','country':[]}",
                        "{'id':'bob','country':'fr'}");
        assertThat(api.rowsAfter("gone_totals", position)).hasSize(2);
        assertThat(topicsHolding("gone_", "atlantis"))
                .anyMatch(topic -> topic.endsWith(".log"))
                .anyMatch(topic -> topic.contains(".changes."))
                .anyMatch(topic -> topic.contains(".dead-letters."));

        assertThat(erase("gone_customers", "ann-4711")).isEqualTo(1);
        for (String version : List.of("v1", "v2")) {
            stack.get("/api/views/gone_customers/ann-4711?version=" + version).problem(404);
            assertThat(api.letters("gone_customers?version=" + version)).containsExactly("{'id':'bob','country':[]}");
        }
        assertThat(api.get("/api/views/gone_totals"))
                .isEqualTo(json("[{'country':'fr','lines':1,'units':7},{'country':'unknown','lines':1,'units':2}]"));
        erase("gone_lines", "order-of-ann/0");
        assertThat(api.get("/api/views/gone_totals")).isEqualTo(json("[{'country':'fr','lines':1,'units':7}]"));

        awaitPurged("gone_customers", 1);
        awaitPurged("gone_lines", 1);
        for (String text : List.of("ann-4711", "atlantis", "ATLANTIS", "order-of-ann/0")) {
            assertThat(topicsHolding("gone_", text)).as(text).isEmpty();
        }

        // What is left of the topics is enough to build the views on it again.
        deployed.undeploy("gone_totals", "v1");
        deployed.deploy(ChainApps.Chain.class, settings, "");
        assertThat(api.rowsAfter("gone_totals", position))
                .containsExactly(json("{'country':'fr','lines':1,'units':7}"));
        assertThat(deployed.status("gone_totals").path("missed").asLong()).isZero();

        assertThat(refusal("gone_located", "2/0", 409)).contains("gone_lines", "gone_customers");
        assertThat(refusal("gone_customers", "", 400)).contains("0 bytes");
        assertThat(refusal("never_deployed", "ann", 404)).contains("never_deployed");
    }

    @Test
    void nothingBringsOlderEventsBackWhileNewerOnesCount() {
        deployTotals("v1", "");
        api.awaitRead(
                "wiped",
                api.publish(
                        "wiped-sales",
                        "{'product':'ann','units':100}",
                        "{'product':'ann','units':'x'}",
                        "{'product':'bob','units':1}"));
        erase("wiped", "ann");
        String position = api.publish("wiped-sales", "{'product':'ann','units':2}");

        deployTotals("v2", "");
        deployTotals("v3", Deployed.CARRY_OVER);
        assertThat(api.replay("wiped")).isZero();
        assertOnlyNewer(position, "v1", "v2", "v3");
        stack.restartMember(() -> {});
        deployed.switchTo("wiped", "v2");
        deployed.switchBack("wiped");
        assertOnlyNewer(position, "v1", "v2", "v3");

        deployed.close();
        deployTotals("v1", "");
        assertOnlyNewer(position, "v1");
    }

    private void deployTotals(String version, String query) {
        deployed.deploy(Apps.Totals.class, Map.of("view", "wiped", "version", version), query);
    }

    private void assertOnlyNewer(String position, String... versions) {
        for (String version : versions) {
            eventually(() -> assertThat(
                            api.call("GET", "/api/views/wiped?version=" + version, "", "Jetlane-After", position))
                    .as(version)
                    .isEqualTo(json("[{'product':'ann','units':2},{'product':'bob','units':1}]")));
            assertThat(api.letters("wiped?version=" + version)).isEmpty();
        }
    }

    @Test
    void aWindowLosesAKeysRowsAndOpenSessionsForGood() {
        deployed.deploy(VisitsApp.class, Map.of("version", "v1", "gap", "PT10M", "name", "forgot"), "");
        String click = "{'user':'%s','at':'2020-01-01T%s:00Z'}";
        api.publish(
                "forgot_clicks",
                click.formatted("ann-4711", "10:00"),
                click.formatted("bob", "10:00"),
                click.formatted("ann-4711", "12:00"));
        api.awaitRow("forgot_visits/ann-4711/2020-01-01T10:00:00Z", "{'visitor':'ann-4711','clicks':1}");

        erase("forgot_visits", "ann-4711");

        JsonNode left = json("[{'visitor':'bob','clicks':1}]");
        assertThat(api.get("/api/views/forgot_visits")).isEqualTo(left);
        awaitPurged("forgot_visits", 1);
        assertThat(topicsHolding("forgot_", "ann-4711")).isEmpty();
        deployed.deploy(VisitsApp.class, Map.of("version", "v2", "gap", "PT8M", "name", "forgot"), "");
        api.publish("forgot_clicks", click.formatted("cy", "14:00"), click.formatted("cy", "16:00"));
        for (String version : List.of("v1", "v2")) {
            eventually(() -> assertThat(api.get("/api/views/forgot_visits?version=" + version)
                            .findValuesAsString("visitor"))
                    .containsExactlyInAnyOrder("bob", "cy"));
        }
    }

    @Test
    void aCommandsAnswerIsForgottenWithItsKey() {
        deployed.deploy(HandlerApps.Stock.class, Map.of("name", "lost", "version", "v1"), "");
        api.awaitRead("lost", api.publish("lost-deliveries", "{'sku':'rare-tea','units':5}"));
        api.call("POST", "/lost_desk/rare-tea", "{'units':2}", "Idempotency-Key", "once");

        erase("lost", "rare-tea");
        awaitPurged("lost", 1);
        assertThat(topicsHolding("lost", "rare-tea")).isEmpty();
        assertThat(stack.call("POST", "/lost_desk/rare-tea", "{\"units\":2}", "Idempotency-Key", "once")
                        .problem(409))
                .contains("Only 0 left");
        deployed.undeploy("lost_desk", "v1");
    }

    @Test
    void aTombstoneDeletesItsRow() {
        deployed.deploy(ChainApps.Chain.class, Map.of("name", "tomb"), "");
        api.publish("tomb-customers?key=id", "{'id':'a/b','country':'fr'}", "{'id':'bob','country':'fr'}");
        String position = api.call("POST", "/api/topics/tomb-customers/tombstones", "{'key':'a/b'}")
                .path("position")
                .asString();

        assertThat(api.rowsAfter("tomb_customers", position)).containsExactly(json("{'id':'bob','country':'fr'}"));
        assertThat(stack.call("POST", "/api/topics/tomb-customers/tombstones", "{}")
                        .problem(400))
                .contains("'key'");
        stack.call("POST", "/api/topics/_jetlane.control/tombstones", "{\"key\":\"1\"}")
                .problem(403);
    }

    private long erase(String view, String key) {
        return api.call("POST", "/api/erasures/" + view, "{'key':'%s'}".formatted(key))
                .path("erasure")
                .asLong();
    }

    private String refusal(String view, String key, int status) {
        return stack.call("POST", "/api/erasures/" + view, "{\"key\":\"%s\"}".formatted(key))
                .problem(status);
    }

    private void awaitPurged(String view, long number) {
        eventually(
                () -> assertThat(api.get("/api/erasures/" + view).path("purged").asLong())
                        .isEqualTo(number));
    }

    /** Reads the control log and our topics of these views as any client could, aborted records and headers too. */
    private Set<String> topicsHolding(String views, String text) {
        Broker broker = stack.platform().broker();
        List<String> topics = stack.topics().stream()
                .filter(topic ->
                        topic.matches("_?jetlane\\..*") && (topic.contains("." + views) || topic.endsWith(".control")))
                .toList();
        List<TopicPartition> partitions = broker.topics().describe(topics).values().stream()
                .flatMap(topic -> topic.topicPartitions().stream())
                .toList();
        Map<TopicPartition, Long> ends = broker.topics().await(broker.topics().askWrittenEnds(partitions));
        var holding = new TreeSet<String>();
        try (Consumer<byte[], byte[]> consumer =
                broker.consumer(Map.of("isolation.level", "read_uncommitted", "fetch.max.wait.ms", 10))) {
            consumer.assign(partitions);
            while (partitions.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                consumer.poll(Duration.ofMillis(50))
                        .forEach(record -> Stream.concat(
                                        Stream.of(record.key(), record.value()),
                                        Stream.of(record.headers().toArray()).map(Header::value))
                                .filter(bytes -> bytes != null && new String(bytes, ISO_8859_1).contains(text))
                                .forEach(any -> holding.add(record.topic())));
            }
        }
        return holding;
    }
}
