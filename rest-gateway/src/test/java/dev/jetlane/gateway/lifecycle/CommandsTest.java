package dev.jetlane.gateway.lifecycle;

import static dev.jetlane.gateway.JsonApi.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.gateway.JsonApi;
import dev.jetlane.gateway.LocalStack;
import dev.jetlane.gateway.TopicClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A command is decided once, against all that was decided before it, whichever version is active. */
@ExtendWith(LocalStack.Shared.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CommandsTest {
    private static final String STOCK = "cmd_stock";

    private final LocalStack stack;
    private final JsonApi api;
    private final Deployed deployed;
    private final TopicClient topics;

    CommandsTest(LocalStack stack) {
        this.stack = stack;
        api = new JsonApi(stack);
        deployed = new Deployed(stack);
        topics = new TopicClient(stack);
    }

    @BeforeAll
    void deploy() {
        deploy("v1", "");
    }

    @AfterAll
    void undeploy() {
        deployed.undeploy(STOCK + "_desk", "v1");
        deployed.close();
    }

    @Test
    void aReadAfterTheAnswerSeesTheCommand() {
        deliver("tea", 20);

        for (int left = 19; left >= 0; left--) {
            assertThat(reserve("tea", 1).ok()).isEqualTo(json("{'units':1,'left':%d}".formatted(left)));
            assertThat(left("tea")).isEqualTo(left);
        }
    }

    @Test
    void aRefusalIsTheReplyAndChangesNothing() {
        deliver("jam", 2);

        assertThat(reserve("jam", 3).problem(409)).isEqualTo("Only 2 left");
        assertThat(reserve("unknown", 1).problem(409)).isEqualTo("Only 0 left");

        assertThat(left("jam")).isEqualTo(2);
        stack.get("/cmd_stock_desk/unknown").problem(404);
        assertThat(published("reservations", "jam")).isEmpty();
    }

    @Test
    void aRepeatedIdempotencyKeyGetsTheFirstAnswer() {
        deliver("oil", 5);
        String first = reserve("oil", 3, "Idempotency-Key", "a").text();
        reserve("oil", 3, "Idempotency-Key", "b").problem(409);
        deliver("oil", 10);

        assertThat(reserve("oil", 3, "Idempotency-Key", "a").text()).isEqualTo(first);
        assertThat(reserve("oil", 3, "Idempotency-Key", "b").problem(409)).isEqualTo("Only 2 left");

        assertThat(left("oil")).isEqualTo(12);
        assertThat(published("reservations", "oil")).containsExactly(first);
        assertThat(published("picks", "oil")).containsExactly(first);
    }

    @ParameterizedTest
    @CsvSource({"rye, v2, ''", "oats, v3, " + Deployed.CARRY_OVER})
    void anUpgradeASwitchAndAWayBackAmidCommandsDecideAndEmitEachOnce(String sku, String version, String query) {
        int delivered = 100_000;
        deliver(sku, delivered);
        String first = reserve(sku, 1, "Idempotency-Key", "first").text();
        var sold = new AtomicInteger(1);

        try (var callers = new Repeating(
                Duration.ofMillis(5),
                () -> assertThat(reserve(sku, 1).ok().path("left").asInt())
                        .isEqualTo(delivered - sold.incrementAndGet()))) {
            deploy(version, query);
            deployed.switchTo(STOCK, version);
            callers.awaitMore(3);
            assertThat(reserve(sku, 1, "Idempotency-Key", "first").text()).isEqualTo(first);
            deployed.switchBack(STOCK);
            callers.awaitMore(3);
        }

        List<String> events = IntStream.rangeClosed(1, sold.get())
                .mapToObj(count -> JsonApi.quoted("{'units':1,'left':%d}".formatted(delivered - count)))
                .toList();
        assertThat(published("reservations", sku)).isEqualTo(events);
        assertThat(published("picks", sku)).isEqualTo(events);
        assertThat(left(sku)).isEqualTo(delivered - sold.get());
        api.awaitRow(STOCK + "/" + sku + "?version=" + version, "{'units':%d}".formatted(delivered - sold.get()));
    }

    private void deploy(String version, String query) {
        deployed.deploy(HandlerApps.Stock.class, Map.of("name", STOCK, "version", version), query);
    }

    private void deliver(String sku, int units) {
        api.awaitRead(STOCK, api.publish(STOCK + "-deliveries", "{'sku':'%s','units':%d}".formatted(sku, units)));
    }

    private LocalStack.Answer reserve(String sku, int units, String... headers) {
        return stack.call("POST", "/cmd_stock_desk/" + sku, "{\"units\":%d}".formatted(units), headers);
    }

    private int left(String sku) {
        return api.get("/cmd_stock_desk/" + sku).path("units").asInt();
    }

    private List<String> published(String topic, String sku) {
        return topics.valuesByKey(STOCK + "-" + topic).getOrDefault(sku, List.of());
    }
}
