package dev.jetlane.loadtest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.broker.FreePorts;
import dev.jetlane.loadtest.stack.Checkout;
import dev.jetlane.loadtest.stack.Command;
import dev.jetlane.loadtest.stack.Http;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@code jetlane up} and the commands that a user types beside it. */
class UpIT {
    private static final String READY = "^Jetlane is ready";

    @Test
    void startsEverythingAndFindsItAsItWasLeft() {
        try (Stack stack = Stack.named("up").quickJvms().build()) {
            Node first = stack.startUp();
            String url = first.awaitLog("^  curl (\\S+)").group(1);
            assertThat(new Http(url)
                            .get("")
                            .expect(200)
                            .json()
                            .path("eventCount")
                            .asLong())
                    .isPositive();
            refusesASecondServer(stack, first);
            queriesAndPublishes(stack);
            upgradesAView(stack);
            changesRoutesAndDeployments(stack);
            assertThat(first.stop()).isZero();

            Node second = stack.startUp("--members", "2", "--no-traffic");
            second.awaitLog(READY);
            JsonNode status =
                    JsonMapper.shared().readTree(stack.cli("status", "--json").succeeded());
            assertThat(status.at("/services/machinestatus/versions").propertyNames())
                    .containsExactly("v2");
            assertThat(status.path("views").propertyNames())
                    .contains("machine_profiles", "stock")
                    .doesNotContain("quotes");
            assertThat(stack.cli("views", "get", "stock", "Chimay").succeeded()).contains("\"stockLevel\": 0");

            List<ProcessHandle> members =
                    ProcessHandle.of(second.pid()).orElseThrow().children().toList();
            assertThat(status.path("members")
                            .valueStream()
                            .map(member -> member.path("pid").asLong()))
                    .hasSize(2)
                    .containsExactlyInAnyOrderElementsOf(
                            members.stream().map(ProcessHandle::pid).toList());
            second.signal("KILL");
            // A zombie that nobody reaps has no command any more.
            Wait.until(
                    "the members to end with their parent",
                    () -> members.stream()
                            .allMatch(member -> member.info().command().isEmpty()));
        }
    }

    private static void refusesASecondServer(Stack stack, Node first) {
        Command.Result sameData = stack.cli("up", "--port", "" + FreePorts.take());
        assertThat(sameData.exit()).isEqualTo(1);
        assertThat(sameData.err()).hasLineCount(1).contains("is in use by another Jetlane (process " + first.pid());

        int port = URI.create(stack.http().url()).getPort();
        Command.Result samePort = stack.cli("up", "--port", "" + port, "--data", "other");
        assertThat(samePort.exit()).isEqualTo(1);
        assertThat(samePort.err()).hasLineCount(1).contains("Port " + port, "already in use", "--port");
    }

    private static void queriesAndPublishes(Stack stack) {
        assertThat(stack.cli("sql", "SELECT serialNum, criticalTemp FROM machine_profiles ORDER BY 1 LIMIT 1")
                        .succeeded())
                .matches("serialNum +criticalTemp\nM-00001 +[0-9.]+\n");

        stack.cli("topics", "create", "levels", "--partitions", "2", "--retention", "2d")
                .succeeded();
        assertThat(stack.cli("topics", "list").succeeded()).containsPattern("levels +2 +0 +P2D");
        stack.cli("views", "create", "stock", "--topic", "levels", "--key", "beerName")
                .succeeded();
        String sample =
                Checkout.root().resolve("examples/samples/beer-stocks.jsonl").toString();
        assertThat(stack.cli("publish", "levels", sample, "--key", "Beer Name").succeeded())
                .isEqualTo("Published 13 events to levels\n");

        stack.http()
                .post("/api/topics/levels", "{\"note\":\"\\u001b[2J\u009b2J\"}")
                .expect(200);
        stack.awaitCaughtUp("stock");
        assertThat(stack.cli("dead-letters", "list", "stock").succeeded())
                .contains("beerName", "\\u009b2J")
                .doesNotContain("\u009b", "\u001b");
    }

    private static void upgradesAView(Stack stack) {
        stack.http()
                .post("/api/topics/prices", "{\"sku\":\"a\",\"price\":2.55}\n{\"sku\":\"b\",\"price\":0.1}")
                .expect(200);
        stack.cli("views", "create", "prices", "--topic", "levels", "--key", "beerName")
                .succeeded();
        stack.cli("views", "create", "prices", "--topic", "prices", "--key", "sku", "--version", "v2")
                .succeeded();
        assertThat(stack.cli("views", "switch", "prices", "v2").succeeded()).startsWith("prices now serves v2");
        assertThat(stack.cli("sql", "--json", "SELECT SUM(price) total FROM prices WHERE price = 2.55 OR sku = 'b'")
                        .succeeded())
                .isEqualTo("{\"total\":2.65}\n");
        assertThat(stack.cli("views", "compare", "prices", "v1").succeeded()).contains("2 only in v2");
        stack.cli("undeploy", "prices", "v1").succeeded();
        stack.cli("undeploy", "prices", "v2").succeeded();
    }

    private static void changesRoutesAndDeployments(Stack stack) {
        stack.cli("deploy", Checkout.jar("status-service-v2").toString()).succeeded();
        stack.cli("routes", "dump", "--output", "routes.json").succeeded();
        stack.cli("routes", "set", "machinestatus", "v1=9", "v2=1").succeeded();
        assertThat(stack.cli("routes", "load", "routes.json").succeeded()).containsPattern("machinestatus +v1=1 v2=0");
        assertThat(stack.cli("routes", "undo").succeeded()).containsPattern("machinestatus +v1=9 v2=1");
        assertThat(stack.cli("routes", "history", "machinestatus").succeeded()).containsPattern("v1=1 v2=0 +v1=9 v2=1");

        Command.Result weighted = stack.cli("undeploy", "machinestatus", "v1");
        assertThat(weighted.exit()).isEqualTo(1);
        assertThat(weighted.err()).hasLineCount(1).contains("weight");
        stack.cli("routes", "set", "machinestatus", "v1=0", "v2=1").succeeded();
        stack.cli("undeploy", "machinestatus", "v1").succeeded();
        stack.cli("undeploy", "quotes", "v1").succeeded();
    }
}
