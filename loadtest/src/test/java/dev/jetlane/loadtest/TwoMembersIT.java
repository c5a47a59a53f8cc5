package dev.jetlane.loadtest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.loadtest.faults.FullRestart;
import dev.jetlane.loadtest.faults.Kills;
import dev.jetlane.loadtest.faults.Stage;
import dev.jetlane.loadtest.stack.Checkout;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Two members and two gateways as real processes. The faults come last, since they use the stack up. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("long")
class TwoMembersIT {
    private static final Map<String, Integer> STOCK =
            Map.of("Moinette", 42, "Karmeliet", 142, "Chimay", 0, "Chouffe", 0);
    private static final String STOCKS = "/api/topics/beer-stocks-topic";

    private static final Stage STAGE =
            new Stage(name -> Stack.named("two-members").quickJvms());

    @AfterAll
    static void stop() {
        STAGE.close();
    }

    @Test
    @Order(1)
    void thirteenStockEventsGiveTheLatestLevelsTwoHundredTimesOver() throws IOException {
        Stack stack = STAGE.shared();
        stack.deployModules("shop-pipeline");
        assertThat(stack.kafka().ends("beer-stocks-topic")).hasSize(4);
        List<String> events = Files.readAllLines(Checkout.root().resolve("examples/samples/beer-stocks.jsonl"));
        assertThat(events).hasSize(13);

        for (int round = 0; round < 200; round++) {
            // Other levels first, so that the answer of the round before cannot pass for this one's.
            int level = 1_000 + round;
            Map<String, Integer> other = STOCK.keySet().stream().collect(Collectors.toMap(beer -> beer, beer -> level));
            String restock = other.keySet().stream()
                    .map(beer -> "{\"beerName\": \"%s\", \"stockLevel\": %d}".formatted(beer, level))
                    .collect(Collectors.joining("\n"));
            assertThat(levelsAfter(stack, round, STOCKS + "?key=beerName", List.of(restock)))
                    .isEqualTo(other);

            String path = round % 3 == 0 ? STOCKS : STOCKS + "?key=beerName";
            List<String> bodies = round % 10 == 0 ? events : List.of(String.join("\n", events));
            assertThat(levelsAfter(stack, round, path, bodies))
                    .as("round %d", round)
                    .isEqualTo(STOCK);
        }
    }

    /** Each call goes to the other gateway. */
    private static Map<String, Integer> levelsAfter(Stack stack, int turn, String path, List<String> bodies) {
        var positions = new StringJoiner(",");
        int gateway = turn;
        for (String body : bodies) {
            positions.add(stack.http(gateway++ % 2)
                    .post(path, body)
                    .expect(200)
                    .json()
                    .path("position")
                    .asString());
        }
        return stack.http(gateway % 2)
                .withHeader("Jetlane-After", positions.toString())
                .get("/beer_stocks")
                .expect(200)
                .json()
                .valueStream()
                .collect(Collectors.toMap(
                        row -> row.path("beerName").asString(),
                        row -> row.path("stockLevel").asInt()));
    }

    @Test
    @Order(2)
    void threeQuotesInOneWindowGiveTwoRecordsWithNoLaterTraffic() {
        Stack stack = STAGE.shared();
        stack.deployModules("quotes-pipeline");
        try (Producer<byte[], byte[]> producer = stack.kafka().producer(Map.of())) {
            long nextWindow = (System.currentTimeMillis() / 2_000 + 1) * 2_000;
            Stream.of(
                            quote("GoT", "first", nextWindow),
                            quote("Chuck", "second", nextWindow + 1),
                            quote("GoT", "third", nextWindow + 2))
                    .map(producer::send)
                    .toList()
                    .forEach(sent -> Unchecked.run(sent::get));
        }

        String printed = stack.cli("consume", "streamingTopic2", "--from", "earliest", "--max", "2")
                .succeeded();

        assertThat(printed.lines()).containsExactlyInAnyOrder("GoT | FIRST *** THIRD", "Chuck | SECOND");
        assertThat(stack.kafka().read("streamingTopic2")).hasSize(2);
    }

    private static ProducerRecord<byte[], byte[]> quote(String key, String text, long time) {
        return new ProducerRecord<>("streamingTopic1", null, time, key.getBytes(UTF_8), text.getBytes(UTF_8));
    }

    @Test
    @Order(3)
    void killingTheMasterFailsNoRequestAndLosesNoEvent() {
        Kills.master(STAGE);
    }

    @Test
    @Order(4)
    void killingEveryProcessLosesNoRowRouteOrDeployment() {
        FullRestart.ofSeparateRoles(STAGE);
    }
}
