package dev.jetlane.loadtest.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.jet.Job;
import dev.jetlane.loadtest.load.Summary;
import dev.jetlane.loadtest.stack.Http;
import dev.jetlane.loadtest.stack.HttpReply;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Unchecked;
import dev.jetlane.loadtest.stack.Wait;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Some callers ask for far too much, or never take it, while the others must not notice. */
final class HeavyQueries {
    private static final int SORTS = 20;
    private static final int STALLED_READERS = 1200;
    private static final Duration MOST_WAIT = Duration.ofSeconds(1);
    private static final String CROSS_JOIN =
            "SELECT COUNT(*) FROM %1$s a, (SELECT eventTime FROM %1$s WHERE serialNum LIKE '%%99') b WHERE a.eventTime <> b.eventTime"
                    .formatted(Summary.VIEW);

    private HeavyQueries() {}

    static void twentySortsAndACrossJoin(Stage stage) {
        Stack stack = MillionRows.filled(
                stage, builder -> builder.members(2).javaOptions("-Xmx1800m").start());
        List<String> serials = IntStream.range(0, MillionRows.MACHINES)
                .mapToObj(machine -> MillionRows.PREFIX + machine)
                .sorted()
                .toList();
        List<Node> members = stack.membersByAge();
        Stage.withoutFailures(stack, traffic -> {
            Instant start = Instant.now();
            try (ClusterClient client = ClusterClient.of(stack)) {
                Socket crossing = hangOn(stack, "POST /api/sql", body(CROSS_JOIN));
                Wait.until("the cross join to run", () -> isQueryRunning(client));
                List<CompletableFuture<HttpReply>> sorts = IntStream.range(0, SORTS)
                        .mapToObj(sort -> sort(stack.http(), skippedBy(sort)))
                        .toList();
                HttpReply whole =
                        stack.http().post("/api/sql", body("SELECT * FROM %1$s a, %1$s b".formatted(Summary.VIEW)));
                Stage.require(Set.of(200, 400, 503).contains(whole.status()), "A join of all rows with all: %s", whole);
                Stage.note("a join of all rows with all got %d", whole.status());
                judge(sorts.stream().map(CompletableFuture::join).toList(), serials);

                Stage.require(isQueryRunning(client), "The cross join ended before the sorts did");
                Unchecked.run(crossing::close);
                Wait.until(
                        "the cross join to end with its caller", Duration.ofSeconds(5), () -> !isQueryRunning(client));
            }
            Duration longest = traffic.requests().longestWaitAfter(start);
            Stage.require(longest.compareTo(MOST_WAIT) <= 0, "A service call took %d ms", longest.toMillis());
            Stage.note("longest wait beside the queries %d ms", longest.toMillis());
            Stage.require(stack.membersByAge().equals(members), "The members changed");
        });
        stage.clear();
    }

    /** Every sort reads all rows, and the later ones must hold nearly all of them. */
    private static int skippedBy(int sort) {
        return sort * (MillionRows.MACHINES / SORTS);
    }

    private static CompletableFuture<HttpReply> sort(Http gateway, int skipped) {
        String query = "SELECT * FROM %s WHERE serialNum LIKE '%s%%' ORDER BY serialNum LIMIT 10000 OFFSET %d"
                .formatted(Summary.VIEW, MillionRows.PREFIX, skipped);
        return gateway.sendAsync(gateway.request("/api/sql").POST(HttpRequest.BodyPublishers.ofString(body(query))));
    }

    private static void judge(List<HttpReply> replies, List<String> serials) {
        int answered = 0;
        for (int sort = 0; sort < replies.size(); sort++) {
            HttpReply reply = replies.get(sort);
            if (reply.status() == 200) {
                List<String> found = reply.json()
                        .path("rows")
                        .valueStream()
                        .map(row -> row.get(0).asString())
                        .toList();
                Stage.require(
                        found.equals(serials.subList(skippedBy(sort), skippedBy(sort) + 10_000)),
                        "Sort %d gave wrong rows",
                        sort);
                answered++;
            } else {
                Stage.require(reply.status() == 503, "Neither answered nor put off: %s", reply);
            }
        }
        Stage.require(answered > 0, "No sort was answered");
        Stage.note("%d sorts were answered rightly, and %d got 503", answered, replies.size() - answered);
    }

    private static String body(String query) {
        return JsonMapper.shared().writeValueAsString(Map.of("query", query));
    }

    private static boolean isQueryRunning(ClusterClient client) {
        return client.hazelcast().getJet().getJobs().stream().anyMatch(Job::isLightJob);
    }

    static void readersThatDoNotRead(Stage stage) {
        Stack stack = stage.shared();
        Http gateway = stack.http();
        gateway.put("/api/views/large", "{\"topic\":\"large\",\"key\":\"id\"}").expectSuccess();
        gateway.post("/api/topics/large", "{\"id\":\"a\",\"text\":\"%s\"}".formatted("x".repeat(900_000)))
                .expectSuccess();
        Wait.until("the large row", () -> gateway.get("/api/views/large/a").status() == 200);
        Stage.withoutFailures(stack, traffic -> {
            List<Socket> readers = Stream.generate(() -> hangOn(stack, "GET /api/views/large/a", ""))
                    .limit(STALLED_READERS)
                    .toList();
            Instant start = Instant.now();
            gateway.get("/api/views/large/a").expect(200);
            Duration waited = Duration.between(start, Instant.now());
            Wait.until(
                    "every such reader to be dropped",
                    Duration.ofSeconds(45),
                    () -> readers.stream().allMatch(HeavyQueries::isReset));
            readers.forEach(reader -> Unchecked.run(reader::close));
            Stage.note("a read behind them took %d ms", waited.toMillis());
            Stage.require(waited.toSeconds() < 20, "It had to wait for them");
        });
        stack.undeploy("large", "v1");
    }

    private static boolean isReset(Socket socket) {
        try {
            socket.getOutputStream().write('\n');
            return false;
        } catch (IOException reset) {
            return true;
        }
    }

    /** Sends a request, and reads nothing. */
    private static Socket hangOn(Stack stack, String call, String body) {
        return Unchecked.call(() -> {
            var socket = new Socket();
            socket.setReceiveBufferSize(4096);
            socket.connect(new InetSocketAddress(
                    InetAddress.getLoopbackAddress(),
                    URI.create(stack.http().url()).getPort()));
            socket.getOutputStream()
                    .write("%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s"
                            .formatted(call, stack.token(), body.length(), body)
                            .getBytes(UTF_8));
            return socket;
        });
    }
}
