package dev.jetlane.gateway.stored;

import static dev.jetlane.gateway.JsonApi.eventually;
import static dev.jetlane.gateway.JsonApi.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.gateway.Apps;
import dev.jetlane.gateway.JsonApi;
import dev.jetlane.gateway.LocalStack;
import dev.jetlane.gateway.TopicClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Opens what 0.1.0 stored, and goes on from it. The fixture's README says what it holds. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FirstReleaseTest {
    private static final String BILLING = "/api/topics/orders/subscriptions/billing";
    private static final String SALE = "{'product':'%s','units':%d,'mark':''}";
    private static final String READING = "{'meter':'%s','used':%d,'at':'%s:00:00Z','mark':''}";
    private static final String SCORE =
            "{'player':'ann','game':'%s','points':%d,'fee':0.25,'at':'2020-01-02T10:00:00Z'}";
    private static final String PRICE = "{'sku':'%s','cents':%d,'at':'2020-01-01T%s:00Z'}";
    private static final List<String> CLOSED = List.of("gas 2019-12-31 1", "water 2019-12-31 2");

    /** The checks of each subject's last state, which must hold again after a restart. */
    private final Map<String, Runnable> lasting = new LinkedHashMap<>();

    private LocalStack stack;
    private JsonApi api;

    @BeforeAll
    void open(@TempDir Path data) throws IOException {
        StoredBroker.unpack(Path.of("src/test/fixtures/0.1.0/broker.zip"), data);
        stack = new LocalStack(data);
        api = new JsonApi(stack);
        awaitReady();
    }

    @AfterAll
    void close() {
        stack.close();
    }

    @Test
    void routesKeepTheirHistoryAndServicesTheirSettings() {
        assertThat(api.get("/api/routes")).isEqualTo(json("{'greeter':{'v1':0,'v2':1},'sold':{'v1':1}}"));
        assertThat(api.get("/greeter")).isEqualTo(json("{'greeting':'welcome'}"));
        assertThat(api.get("/api/routes/history?service=greeter").findValuesAsString("cause"))
                .containsExactly("rollout of v2 promoted", "load", "deploy", "deploy");

        api.call("POST", "/api/routes/undo", "");

        holds("routes", () -> {
            assertThat(api.get("/api/routes").path("greeter")).isEqualTo(json("{'v1':9,'v2':1}"));
            assertThat(api.call("GET", "/greeter", "", "Jetlane-Version", "v1"))
                    .isEqualTo(json("{'greeting':'hello'}"));
            JsonNode rollout = api.get("/api/rollouts/greeter");
            assertThat(rollout.path("state").asString()).isEqualTo("promoted");
            assertThat(rollout.path("candidate").asString()).isEqualTo("v2");
            assertThat(rollout.path("ignore")).isEqualTo(json("['greeting']"));
            stack.call("GET", "/sold/tea", "", "Authorization", "").problem(401);
            assertThat(stack.deploy(Apps.jar(Apps.Broken.class), Map.of(), "?once=first")
                            .ok()
                            .path("skipped")
                            .asBoolean())
                    .isTrue();
        });
    }

    @Test
    void latestViewsStillRankByTheStoredTime() {
        String tea = PRICE.formatted("tea", 250, "10:00");
        row("prices/tea", tea);
        stack.get("/api/views/prices/jam").problem(404);

        String older = api.publish("prices?key=sku", PRICE.formatted("tea", 1, "09:59"));
        assertThat(api.call("GET", "/api/views/prices/tea", "", "Jetlane-After", older))
                .isEqualTo(json(tea));
        api.publish("prices?key=sku", PRICE.formatted("tea", 260, "10:01"), PRICE.formatted("jam", 410, "10:01"));
        row("prices/tea", PRICE.formatted("tea", 260, "10:01"));
        row("prices/jam", PRICE.formatted("jam", 410, "10:01"));
        holds("letters of prices", () -> assertThat(api.letters("prices")).containsExactly("{broken"));
    }

    @Test
    void aViewWithNoCodeGoesOn() {
        String older = api.publish("stock?key=id", "{'id':7,'left':9,'at':'2020-01-01T09:59:00Z'}");
        assertThat(api.call("GET", "/api/views/stock/7", "", "Jetlane-After", older))
                .isEqualTo(json("{'id':7,'left':3,'at':'2020-01-01T10:00:00Z'}"));

        String newer = "{'id':7,'left':2,'at':'2020-01-01T10:01:00Z'}";
        api.publish("stock?key=id", newer);
        row("stock/7", newer);
    }

    @Test
    void foldsGoOnFromTheirStatesAndExpiryFromItsTimes() {
        String history = "{'points':%s,'byGame':%s,'fees':%s,'first':'2020-01-01T10:00:00.123456Z','arrivals':%d}";
        api.awaitRow("best/ann", "{'top':[9,7]}");
        row("games/ann", "{'count':3}");
        row("lasting/ann", "{'count':3}");
        row("histories/ann", history.formatted("[5,9,7]", "{'chess':5,'darts':7,'go':9}", "0.30", 3));
        api.awaitNoRow("fleeting/ann");

        String scores = api.publish("scores", SCORE.formatted("bridge", 1), SCORE.formatted("whist", 3));

        api.awaitRow("fleeting/ann", "{'count':2}");
        api.awaitRead("best", scores);
        row("best/ann", "{'top':[9,7]}");
        row("games/ann", "{'count':5}");
        row("lasting/ann", "{'count':5}");
        row(
                "histories/ann",
                history.formatted("[5,9,7,1,3]", "{'bridge':1,'chess':5,'darts':7,'go':9,'whist':3}", "0.80", 5));
    }

    @Test
    void bothVersionsTakeWhatWasForwardedOrUnreadAndThenTheirOpenLetters() {
        totals("tea", 111, 1020);
        totals("jam", 5024, 50_024);
        for (String version : List.of("v1", "v2")) {
            eventually(() -> {
                assertThat(api.letters("totals?version=" + version))
                        .containsExactly(
                                "{'product':'jam','units':300,'mark':'inherited'}",
                                "{'product':'oil','units':7,'mark':'both'}");
                assertThat(api.get("/api/status")
                                .at("/views/totals/versions/" + version + "/deadLetters")
                                .asInt())
                        .isEqualTo(2);
            });
        }

        api.replay("totals");
        api.publish("sales", SALE.formatted("tea", 1));

        totals("tea", 112, 1030);
        totals("jam", 5324, 53_024);
        totals("oil", 7, 70);
        holds("letters of totals", () -> assertThat(api.letters("totals")).isEmpty());
        assertThat(api.get("/sold/tea").path("units").asLong()).isEqualTo(1030);
        api.call("POST", "/api/upgrades/totals/back", "");
        holds("the active version", () -> {
            assertThat(api.get("/sold/jam").path("units").asLong()).isEqualTo(5324);
            assertThat(api.call("POST", "/api/sql", "{'query':'SELECT MAX(units) FROM totals'}")
                            .path("rows"))
                    .isEqualTo(json("[[5324]]"));
        });
    }

    @Test
    void aReceiptAnswersTheRetryOfItsPublish() {
        String events = String.join("\n", SALE.formatted("tea", 2), SALE.formatted("tea", 3), SALE.formatted("jam", 4));
        holds("receipts", () -> {
            assertThat(api.call("POST", "/api/topics/sales?key=product", events, "Idempotency-Key", "first"))
                    .isEqualTo(json("{'published':3,'position':'sales:0@2'}"));
            stack.call("POST", "/api/topics/sales", "{}", "Idempotency-Key", "first")
                    .problem(409);
        });
    }

    @Test
    void aReplayThatWasUnderWayIsCompletedOnce() {
        row("returned/tea", "{'product':'tea','units':21}");
        eventually(() -> assertThat(api.letters("returned")).containsExactly("{broken"));

        assertThat(api.replay("returned")).isEqualTo(1);
        api.publish("returns", SALE.formatted("tea", 300));

        row("returned/tea", "{'product':'tea','units':321}");
        holds("letters of returned", () -> {
            assertThat(api.letters("returned")).containsExactly("{broken");
            assertThat(api.get("/api/status").at("/views/returned/deadLetters").asInt())
                    .isEqualTo(1);
        });
    }

    @Test
    void openSlicesCloseWithAllTheirEventsAndClosedOnesStayAsPublished() {
        assertThat(results()).containsExactlyInAnyOrderElementsOf(CLOSED);
        assertThat(api.get("/api/dead-letters/two_days").findValuesAsString("key"))
                .containsExactly("odd", "odd", "gas");

        // It also falls in the closed slice, whose state is gone: a correction could only be wrong.
        api.publish("meters?key=meter", READING.formatted("gas", 0, "2020-01-01T13"));
        api.publish("meters?key=meter", READING.formatted("gas", 1000, "2020-01-02T15"));
        api.publish("meters?key=meter", READING.formatted("gas", 7, "2020-01-03T12"));

        holds(
                "results",
                () -> assertThat(results())
                        .containsExactlyInAnyOrderElementsOf(closedAnd("gas 2020-01-01 1111", "water 2020-01-01 222")));
    }

    @Test
    void aSubscriptionDeliversWhatWasUnfinishedAndNothingElse() {
        assertThat(drain(3))
                .containsExactlyInAnyOrder(
                        "failed once, attempt 2", "behind the failure, attempt 1", "never delivered, attempt 1");

        api.call("DELETE", BILLING + "/consumers/away", "");
        assertThat(drain(1)).containsExactly("leased, attempt 1");

        assertThat(api.letters("orders.billing")).containsExactly("dead");
        assertThat(api.replay("orders.billing")).isEqualTo(1);
        assertThat(drain(1)).containsExactly("dead, attempt 1");

        holds("billing", () -> {
            JsonNode status = api.get(BILLING);
            assertThat(List.of("mode", "backlog", "leased", "deadLetters", "missed"))
                    .map(field -> status.path(field).asString())
                    .containsExactly("key_shared", "0", "0", "0", "0");
            assertThat(api.letters("orders.billing")).isEmpty();
        });
    }

    @Test
    @Order(Order.DEFAULT + 1)
    void allOfItHoldsAndGoesOnAfterARestart() {
        assertThat(lasting).as("the other tests run first").isNotEmpty();
        stack.restartMember(() -> {});
        awaitReady();
        lasting.values().forEach(check -> eventually(check::run));

        api.publish("sales", SALE.formatted("tea", 2));
        api.publish("meters?key=meter", READING.formatted("gas", 0, "2020-01-04T12"));
        api.publish("orders", "{'id':1}");

        totals("tea", 114, 1050);
        eventually(() -> assertThat(results())
                .containsExactlyInAnyOrderElementsOf(closedAnd(
                        "gas 2020-01-01 1111", "water 2020-01-01 222", "gas 2020-01-02 1117", "water 2020-01-02 220")));
        assertThat(drain(1)).containsExactly("{\"id\":1}, attempt 1");
    }

    private void awaitReady() {
        eventually(() -> assertThat(api.get("/api/status").path("waitingFor")).isEmpty());
    }

    private void holds(String subject, Runnable check) {
        eventually(check::run);
        lasting.put(subject, check);
    }

    private void row(String path, String row) {
        holds(path, () -> assertThat(api.get("/api/views/" + path)).as(path).isEqualTo(json(row)));
    }

    private void totals(String product, long inFirst, long inSecond) {
        String total = "{'product':'%s','units':%d}";
        row("totals/" + product + "?version=v1", total.formatted(product, inFirst));
        row("totals/" + product + "?version=v2", total.formatted(product, inSecond));
    }

    /** Each as its key, the day that its slice starts, and the amount. */
    private List<String> results() {
        return new TopicClient(stack)
                .read("usage").stream()
                        .map(result -> "%s %.10s %s"
                                .formatted(
                                        result.key(),
                                        TopicClient.header(result, "jetlane.window.start")
                                                .orElseThrow(),
                                        json(result.value()).path("used")))
                        .toList();
    }

    private static List<String> closedAnd(String... later) {
        var all = new ArrayList<>(CLOSED);
        all.addAll(List.of(later));
        return all;
    }

    /** Receives and acknowledges until at least so many messages have come. */
    private List<String> drain(int count) {
        var received = new ArrayList<String>();
        eventually(() -> {
            for (JsonNode message : api.call("POST", BILLING + "/receive?consumer=new&wait=1&values=text", "")) {
                received.add(message.path("value").asString() + ", attempt " + message.path("attempt"));
                api.call("POST", BILLING + "/ack", "{'ids':[%s]}".formatted(message.path("id")));
            }
            assertThat(received).hasSizeGreaterThanOrEqualTo(count);
        });
        return received;
    }
}
