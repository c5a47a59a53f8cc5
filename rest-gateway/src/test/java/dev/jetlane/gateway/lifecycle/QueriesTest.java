package dev.jetlane.gateway.lifecycle;

import static dev.jetlane.gateway.JsonApi.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.hazelcast.jet.Job;
import com.hazelcast.jet.core.JobStatus;
import dev.jetlane.gateway.JsonApi;
import dev.jetlane.gateway.LocalStack;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

@ExtendWith(LocalStack.Shared.class)
class QueriesTest {
    private static final int ORDERS = 1200;

    private final LocalStack stack;
    private final JsonApi api;
    private final Deployed deployed;

    QueriesTest(LocalStack stack) {
        this.stack = stack;
        this.api = new JsonApi(stack);
        this.deployed = new Deployed(stack);
    }

    @AfterEach
    void undeploy() {
        deployed.close();
    }

    private List<String> ids(String path) {
        return api.get(path).findValuesAsString("id");
    }

    private LocalStack.Answer report(String parameter, String sql) {
        return stack.get("/queried_report/" + parameter + "?sql=" + URLEncoder.encode(sql, UTF_8));
    }

    private void assertBestOfOneCustomer(String... ids) {
        String query = "?customer=c7&sort=-total&limit=2";
        assertThat(ids("/queried" + query)).containsExactly(ids);
        assertThat(ids("/api/views/queried_orders" + query)).containsExactly(ids);
        assertThat(report("c7", "SELECT id FROM queried_orders WHERE customer = ? ORDER BY total DESC LIMIT 2")
                        .ok()
                        .valueStream()
                        .map(JsonNode::asString))
                .containsExactly(ids);
    }

    @Test
    void indexesServeEveryReaderThroughAnAdditionARestoreAndASwitch() {
        deployed.deploy(QueryApps.Orders.class, Map.of("topic", "queried"), "");
        stack.deploy(QueryApps.Reports.class, Map.of()).ok();
        api.awaitRead(
                "queried_orders",
                api.publish(
                        "queried",
                        IntStream.range(0, ORDERS)
                                .mapToObj(n -> "{'id':'o%d','customer':'c%d','total':%d.01,'placed':'%s'}"
                                        .formatted(n, n % 100, n, Instant.ofEpochMilli(500L * n)))
                                .toArray(String[]::new)));

        assertBestOfOneCustomer("o1107", "o1007");
        assertThat(stack.get("/queried_report/scan").text()).isEqualTo("719412.00");
        assertThat(api.get("/queried_report/page").asInt()).isEqualTo(ORDERS);
        String link = stack.get("/queried?customer=c7&sort=-total&limit=2")
                .headers()
                .firstValue("Link")
                .orElseThrow();
        assertThat(ids("/queried" + link.substring(link.indexOf('?'), link.indexOf('>'))))
                .containsExactly("o907", "o807");

        String early = "/queried?placed.max=1970-01-01T00:00:01Z&sort=-placed";
        assertThat(stack.get(early).problem(400)).contains("'placed' has no index");
        List<Job> jobs = stack.member().hazelcast().getJet().getJobs().stream()
                .filter(QueriesTest::isViewJob)
                .toList();
        assertThat(stack.deploy(QueryApps.Orders.class, Map.of("topic", "queried", "index", "placed"))
                        .text())
                .contains("now indexed by (placed)");
        assertThat(ids(early)).containsExactly("o2", "o1", "o0");
        assertThat(jobs).anyMatch(job -> job.getStatus() == JobStatus.RUNNING);

        stack.restartMember(() -> {});
        eventually(() -> {
            LocalStack.Answer answer = stack.get(early);
            if (answer.status() < 503 && !answer.ok().findValuesAsString("id").equals(List.of("o2", "o1", "o0"))) {
                throw new IllegalStateException("A restoring view answered " + answer.text());
            }
            answer.ok();
        });
        eventually(() -> assertBestOfOneCustomer("o1107", "o1007"));

        deployed.deploy(QueryApps.Orders.class, Map.of("topic", "queried-anew", "version", "v2"), "");
        api.publish("queried-anew", "{'id':'n1','customer':'c7','total':9}", "{'id':'n2','customer':'c7','total':10}");
        api.awaitRow("queried_orders/n2?version=v2", "{'id':'n2','customer':'c7','total':10,'placed':null}");
        deployed.switchTo("queried_orders", "v2");
        assertBestOfOneCustomer("n2", "n1");

        api.call("PUT", "/api/views/undeclared", "{'topic':'queried','key':'id'}");
        report("c7", "SELECT __key FROM undeclared WHERE __key = ?").problem(500);
        deployed.undeploy("undeclared", "v1");
        deployed.undeploy("queried", "v1");
        deployed.undeploy("queried_report", "v1");
    }

    private static boolean isViewJob(Job job) {
        return String.valueOf(job.getName()).contains("queried_orders");
    }

    @Test
    void viewWithNoCodeIsIndexedByItsValuesSpelling() {
        String view = "{'topic':'spelled','key':'id'%s}";
        api.call("PUT", "/api/views/spelled", view.formatted(""));
        api.awaitRead(
                "spelled",
                api.publish(
                        "spelled",
                        "{'id':'a','Price':10,'at':'2026-03-01T12:00:00+02:00','code':'1.10'}",
                        "{'id':'b','Price':9.5,'at':'2026-03-01T11:00:00Z','code':'1.1'}",
                        "{'id':'c','code':'x'}"));
        assertThat(stack.get("/api/views/spelled?price=10").problem(400)).contains("no index");

        api.call("PUT", "/api/views/spelled", view.formatted(",'indexes':['price',['at'],'code']"));
        assertThat(ids("/api/views/spelled?sort=-price")).containsExactly("a", "b", "c");
        assertThat(ids("/api/views/spelled?price.max=9.50")).containsExactly("b");
        assertThat(ids("/api/views/spelled?at.min=2026-03-01")).containsExactly("a", "b");
        assertThat(ids("/api/views/spelled?code=1.1")).containsExactly("b");
        assertThat(sql("SELECT id FROM spelled WHERE code = '1.10'")).isEqualTo("[[\"a\"]]");
        assertThat(sql("SELECT id FROM spelled WHERE code > '1.1' ORDER BY code"))
                .isEqualTo("[[\"a\"],[\"c\"]]");
        assertThat(sql("SELECT id FROM spelled WHERE Price > 9 ORDER BY Price")).isEqualTo("[[\"b\"],[\"a\"]]");
        assertThat(stack.call("PUT", "/api/views/spelled", JsonApi.quoted(view.formatted(",'indexes':[7]")))
                        .problem(400))
                .contains("'indexes'");
        deployed.undeploy("spelled", "v1");
    }

    private String sql(String query) {
        return stack.call("POST", "/api/sql", "{\"query\":\"%s\"}".formatted(query))
                .ok()
                .path("rows")
                .toString();
    }

    @Test
    void queryEndsWhenItsCallerHangsUp() throws IOException {
        api.call("PUT", "/api/views/crossed", "{'topic':'crossed','key':'id'}");
        api.awaitRead(
                "crossed",
                api.publish(
                        "crossed",
                        IntStream.range(0, 1000)
                                .mapToObj("{'id':%d}"::formatted)
                                .toArray(String[]::new)));
        String body = "{\"query\":\"SELECT COUNT(*) FROM crossed a, crossed b, crossed c, crossed d\"}";
        try (var caller =
                new Socket(InetAddress.getLoopbackAddress(), stack.gateway().port())) {
            caller.getOutputStream()
                    .write(
                            "POST /api/sql HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s"
                                    .formatted(LocalStack.TOKEN, body.length(), body)
                                    .getBytes(UTF_8));
            eventually(() ->
                    assertThat(stack.member().hazelcast().getJet().getJobs()).anyMatch(Job::isLightJob));
        }
        await().atMost(Duration.ofSeconds(20))
                .until(() ->
                        stack.member().hazelcast().getJet().getJobs().stream().noneMatch(Job::isLightJob));
        deployed.undeploy("crossed", "v1");
    }
}
