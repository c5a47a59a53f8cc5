package dev.jetlane.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jetlane.dispatcher.message.Call;
import dev.jetlane.state.Broker;
import dev.jetlane.state.Topics;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@ExtendWith(LocalStack.Shared.class)
class ViewsOverHttpTest {
    private static final String TEA = "{\"product\":\"tea\",\"units\":2}";
    private static final String JAM = "{\"product\":\"jam\",\"units\":0}";

    private final LocalStack stack;

    ViewsOverHttpTest(LocalStack stack) {
        this.stack = stack;
    }

    @Test
    void aPlainViewWaitsForItsTopicAndServesAnyKeyPageByPage() {
        stack.call("PUT", "/api/views/plain", "{\"topic\":\"made-later\",\"key\":\"id\"}")
                .ok();
        stack.get("/api/views/plain/a").problem(404);
        assertThat(stack.get("/api/status").ok().at("/views/plain/state").asString())
                .isEqualTo("waiting");

        List<String> keys = List.of("a/b", "a b+c", "a;b", "50%", "é&ü=1", "日本");
        String position = stack.publish(
                "made-later", keys.stream().map("{\"id\":\"%s\"}"::formatted).toArray(String[]::new));

        for (String key : keys) {
            String path = "/api/views/plain/" + URLEncoder.encode(key, UTF_8).replace("+", "%20");
            assertThat(stack.call("GET", path, "", "Jetlane-After", position)
                            .ok()
                            .path("id")
                            .asString())
                    .isEqualTo(key);
        }
        var listed = new ArrayList<String>();
        for (String next = "/api/views/plain?limit=1&keys=true"; next != null; ) {
            LocalStack.Answer page = stack.get(next);
            page.ok().forEach(entry -> listed.add(entry.path("key").asString()));
            next = page.headers()
                    .firstValue("Link")
                    .map(link -> link.substring(1, link.indexOf('>')))
                    .orElse(null);
        }
        assertThat(listed).containsExactlyInAnyOrderElementsOf(keys);
        assertThat(sql("SELECT id FROM plain").ok().path("rows")).hasSameSizeAs(keys);
        assertThat(stack.call("PUT", "/api/views/plain", "{\"topic\":\"made-later\",\"key\":\"other\"}")
                        .problem(409))
                .contains("new version");
        assertThat(stack.call("PUT", "/api/views/spy", "{\"topic\":\"_jetlane.control\",\"key\":\"id\"}")
                        .problem(400))
                .contains("internal");
    }

    @Test
    void anUpgradeBuildsBesideAndSwitchesServicesAndSqlTogether() {
        stack.deploy(Apps.Totals.class, Map.of("view", "sold")).ok();
        stack.deploy(Apps.Lookup.class, Map.of("view", "sold", "service", "sales"))
                .ok();
        String position = stack.publish("sold-sales", TEA, TEA, JAM);
        stack.deploy(Apps.Totals.class, Map.of("view", "sold", "version", "v2", "factor", "10"))
                .ok();
        stack.call("GET", "/api/views/sold/tea", "", "Jetlane-After", position).ok();
        stack.call("GET", "/api/views/sold/tea?version=v2", "", "Jetlane-After", position)
                .ok();
        assertUnitsOfTea(4);

        JsonNode comparison = stack.get("/api/upgrades/sold/compare?version=v2").ok();
        assertThat(comparison.path("same").asInt()).isEqualTo(1);
        assertThat(comparison.path("fields").toString()).isEqualTo("{\"units\":1}");

        stack.call("POST", "/api/upgrades/sold/switch", "{\"version\":\"v2\"}").ok();
        assertUnitsOfTea(40);
        assertThat(stack.call("DELETE", "/api/deployments/sold/v2", "").problem(409))
                .contains("active");

        stack.call("POST", "/api/upgrades/sold/back", "").ok();
        assertUnitsOfTea(4);
        stack.call("DELETE", "/api/deployments/sold/v2", "").ok();
        stack.call("POST", "/api/upgrades/sold/back", "").problem(409);
        assertUnitsOfTea(4);
    }

    @Test
    void anUpgradeWithoutHistoryIsRefusedUnlessRowsAreCarriedOver() {
        stack.deploy(Apps.Totals.class, Map.of("view", "aged")).ok();
        stack.call("GET", "/api/views/aged/tea", "", "Jetlane-After", stack.publish("aged-sales", TEA, TEA))
                .ok();
        Broker broker = stack.platform().broker();
        broker.topics()
                .await(broker.admin()
                        .deleteRecords(Map.of(new TopicPartition("aged-sales", 0), RecordsToDelete.beforeOffset(2)))
                        .all());
        var settings = Map.of("view", "aged", "version", "v2", "factor", "10");

        assertThat(stack.deploy(Apps.Totals.class, settings).problem(409)).contains("first 2 records", "--carry-over");
        assertThat(stack.deploy(Apps.jar(Apps.Unlike.class), Map.of("view", "aged"), "?carryOver=true")
                        .problem(409))
                .contains("cannot be carried over");
        stack.deploy(Apps.jar(Apps.Totals.class), settings, "?carryOver=true").ok();

        String position = stack.publish("aged-sales", TEA);
        assertThat(stack.call("GET", "/api/views/aged/tea?version=v2", "", "Jetlane-After", position)
                        .ok()
                        .path("units")
                        .asInt())
                .isEqualTo(24);
        assertThat(stack.call("GET", "/api/views/aged/tea", "", "Jetlane-After", position)
                        .ok()
                        .path("units")
                        .asInt())
                .isEqualTo(6);
    }

    @Test
    void anUpgradeIsRefusedWhereTheTopicWasMadeAgain() {
        stack.deploy(Apps.Totals.class, Map.of("view", "reborn")).ok();
        stack.call("GET", "/api/views/reborn/tea", "", "Jetlane-After", stack.publish("reborn-sales", TEA))
                .ok();
        Topics topics = stack.platform().broker().topics();
        topics.delete(List.of("reborn-sales"));
        await().until(() -> topics.create("reborn-sales", 1, Map.of()));
        stack.publish("reborn-sales", TEA, TEA, TEA);
        await().atMost(Duration.ofSeconds(30))
                .until(() -> stack.get("/api/views/reborn/tea").text().contains("\"units\":8"));

        assertThat(stack.deploy(Apps.Totals.class, Map.of("view", "reborn", "version", "v2"))
                        .problem(409))
                .contains("it was deleted");
    }

    @Test
    void deadLettersShowInStatusAndMetricsAndCanBeReplayed() {
        stack.deploy(Apps.Totals.class, Map.of("view", "picky")).ok();
        stack.call("GET", "/api/views/picky/tea", "", "Jetlane-After", stack.publish("picky-sales", "{broken", TEA))
                .ok();

        assertThat(stack.get("/api/dead-letters/picky").ok().at("/0/value").asString())
                .isEqualTo("{broken");
        JsonNode status = stack.get("/api/status").ok();
        assertThat(status.at("/views/picky/deadLetters").asInt()).isEqualTo(1);
        assertThat(status.at("/views/picky/rows").asInt()).isEqualTo(1);
        assertThat(status.at("/members/0/pid").asLong())
                .isEqualTo(ProcessHandle.current().pid());
        assertThat(status.path("jobs").findValuesAsString("name")).containsOnlyOnce("view picky v1");
        await().until(() -> stack.get("/actuator/prometheus")
                .text()
                .contains("jetlane_view_dead_letters{version=\"v1\",view=\"picky\"} 1"));
        assertThat(stack.call("POST", "/api/dead-letters/picky/replay", "")
                        .ok()
                        .path("replayed")
                        .asInt())
                .isEqualTo(1);
        stack.get("/api/dead-letters/nobody").problem(404);
    }

    @Test
    void sqlSaysWhenItCutsAndRefusesWhatIsNotASelect() {
        stack.deploy(Apps.Totals.class, Map.of("view", "asked")).ok();
        stack.call("GET", "/api/views/asked/tea", "", "Jetlane-After", stack.publish("asked-sales", TEA, JAM))
                .ok();

        JsonNode cut = stack.call(
                        "POST", "/api/sql", "{\"query\":\"SELECT * FROM asked ORDER BY product;\",\"limit\":1}")
                .ok();
        assertThat(cut.path("rows").toString()).isEqualTo("[[\"jam\",0]]");
        assertThat(cut.path("truncated").asBoolean()).isTrue();
        assertThat(sql("DELETE FROM asked").problem(400)).contains("Only one SELECT");
        assertThat(sql("SELECT colour FROM asked").problem(400)).contains("colour");
    }

    private void assertUnitsOfTea(int units) {
        assertThat(stack.get("/api/views/sold/tea").ok().path("units").asInt()).isEqualTo(units);
        assertThat(stack.platform()
                        .dispatcher()
                        .send(Call.get("sales", "tea"))
                        .join()
                        .text())
                .contains("\"units\":" + units + "}");
        assertThat(sql("SELECT units FROM sold WHERE product = 'tea'")
                        .ok()
                        .at("/rows/0/0")
                        .asInt())
                .isEqualTo(units);
    }

    private LocalStack.Answer sql(String query) {
        return stack.call("POST", "/api/sql", JsonMapper.shared().writeValueAsString(Map.of("query", query)));
    }
}
