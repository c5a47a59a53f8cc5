package dev.jetlane.dispatcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jetlane.api.Request;
import dev.jetlane.api.View;
import dev.jetlane.dispatcher.client.Dispatcher;
import dev.jetlane.dispatcher.client.RouteRequest;
import dev.jetlane.dispatcher.directory.Gateways;
import dev.jetlane.dispatcher.directory.VersionStats;
import dev.jetlane.dispatcher.message.Call;
import dev.jetlane.dispatcher.message.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Routing, limits and isolation, on two members and a client. Each test has services of its own. */
@Timeout(120)
class DispatcherTest {
    private static final Duration LONG = Duration.ofSeconds(60);

    private static TestCluster cluster;
    private static Dispatcher dispatcher;

    @BeforeAll
    static void start() {
        Awaitility.setDefaultTimeout(LONG);
        cluster = new TestCluster(2);
        dispatcher = cluster.dispatcher(LONG);
    }

    @AfterAll
    static void stop() {
        dispatcher.close();
        cluster.close();
    }

    @Test
    void eachOfManyCallsGetsItsOwnAnswerOnTwoGateways() {
        cluster.deploy("echo", "v1", s -> s.get(Request::key));
        try (Dispatcher second = cluster.dispatcher(LONG)) {
            List<CompletableFuture<Reply>> replies = IntStream.range(0, 4000)
                    .mapToObj(i -> (i % 2 == 0 ? dispatcher : second).send(Call.get("echo", "é/" + i)))
                    .toList();

            for (int i = 0; i < replies.size(); i++) {
                assertThat(replies.get(i).join()).hasToString("200 \"é/" + i + "\"");
            }
            assertThat(cluster.client.getMap("echo_v1_request").size()).isLessThan(20);
        }
        assertThat(stats("echo").requests()).isEqualTo(2000);
        assertThat(stats("echo").inFlight()).isZero();
    }

    @Test
    void trafficFollowsWeightsPinsAndStickyKeys() {
        cluster.deploy("split", "v1", s -> s.get(request -> 1));
        VersionId second = cluster.deploy("split", "v2", s -> s.get(request -> 2));
        assertThat(dispatcher.awaitAnswering(second, LONG)).isTrue();
        assertThat(dispatcher.awaitAnswering(new VersionId("split", "v1"), LONG))
                .isTrue();
        assertThat(versions("split", RouteRequest.TRUSTED)).containsOnlyKeys("v1");
        assertThat(versions("split", new RouteRequest("v2", null, true))).containsOnlyKeys("v2");

        cluster.route("split", Map.of("v1", 3, "v2", 1));

        assertThat(versions("split", RouteRequest.TRUSTED).get("v2")).isBetween(150L, 350L);
        assertThat(versions("split", new RouteRequest(null, "customer", false))).hasSize(1);
    }

    @Test
    void versionGetsNoTrafficUntilItHasAnsweredAProbe() {
        assertThat(dispatcher.awaitAnswering(cluster.deploy("late", "v1", s -> s.get(request -> 1)), LONG))
                .isTrue();
        VersionId second = cluster.declare("late", "v2", s -> s.get(request -> 2));
        cluster.route("late", Map.of("v1", 1, "v2", 1));

        assertThat(versions("late", RouteRequest.TRUSTED)).containsOnlyKeys("v1");
        assertThat(dispatcher.notReady()).contains("service late v2 does not answer");

        cluster.startJob(second);
        assertThat(dispatcher.awaitAnswering(second, LONG)).isTrue();
        assertThat(versions("late", RouteRequest.TRUSTED)).containsOnlyKeys("v1", "v2");
    }

    @Test
    void tokensAndUnknownNamesAreRefusedWithoutMakingMaps() {
        cluster.deploy("private", "v1", s -> s.requireToken().get(request -> 1));

        assertThat(status("private", new RouteRequest(null, null, false))).isEqualTo(401);
        assertThat(status("private", new RouteRequest("v1", null, false))).isEqualTo(401);
        assertThat(status("private", new RouteRequest("v9", null, true))).isEqualTo(404);
        assertThat(status("private", RouteRequest.TRUSTED)).isEqualTo(200);
        assertThat(status("private_v1", RouteRequest.TRUSTED)).isEqualTo(404);
        assertThat(status("nobody", RouteRequest.TRUSTED)).isEqualTo(404);
        assertThat(cluster.client.getDistributedObjects())
                .noneMatch(map -> map.getName().startsWith("nobody"));
    }

    @Test
    void hangingCallHoldsUpNoOtherAndRunsOnce() {
        var release = new CountDownLatch(1);
        var hung = new AtomicInteger();
        cluster.deploy(
                "hang",
                "v1",
                s -> s.get(request -> {
                    if (request.key().startsWith("stuck")) {
                        hung.incrementAndGet();
                        release.await();
                    }
                    return "ok";
                }));
        List<CompletableFuture<Reply>> stuck = new ArrayList<>();
        List<CompletableFuture<Reply>> others = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            stuck.add(dispatcher.send(Call.get("hang", "stuck" + i)));
            others.add(dispatcher.send(Call.get("hang", "fine" + i)));
        }

        assertThat(others).allMatch(reply -> reply.join().isSuccess());
        await().during(Duration.ofMillis(400)).until(() -> hung.get() == 20);
        assertThat(stuck).noneMatch(CompletableFuture::isDone);
        release.countDown();
        assertThat(stuck).allMatch(reply -> reply.join().isSuccess());
    }

    @Test
    void callPastItsDeadlineIs504AndItsHandlerIsInterrupted() {
        var interrupted = new CompletableFuture<Boolean>();
        VersionId id = cluster.deploy(
                "slow",
                "v1",
                s -> s.post(request -> {
                    try {
                        return new CountDownLatch(1).await(1, TimeUnit.HOURS);
                    } finally {
                        interrupted.complete(true);
                    }
                }));
        try (Dispatcher hasty = cluster.dispatcher(Duration.ofSeconds(2))) {
            assertThat(hasty.awaitAnswering(id, LONG)).isTrue();

            assertThat(hasty.send(Call.post("slow", new byte[1])).join().toString())
                    .startsWith("504")
                    .contains("outcome is unknown");
            assertThat(interrupted).succeedsWithin(LONG);
        }
    }

    @Test
    void overloadIsRefusedAtOnceAndOnlyForThatVersion() {
        VersionId id = cluster.declare("busy", "v1", s -> s.get(request -> 1));
        cluster.deploy("calm", "v1", s -> s.get(request -> 1));
        List<CompletableFuture<Reply>> admitted = IntStream.range(0, 4096)
                .mapToObj(i -> dispatcher.send(Call.get("busy", "k" + i)))
                .toList();

        assertThat(dispatcher.send(Call.get("busy", "more")))
                .isCompletedWithValueMatching(reply -> reply.status() == 503);
        assertThat(status("calm", RouteRequest.TRUSTED)).isEqualTo(200);
        cluster.startJob(id);
        assertThat(admitted).allMatch(reply -> reply.join().isSuccess());
        assertThat(stats("busy").shed()).isEqualTo(1);
    }

    @Test
    void versionThatStaysSilentIsRefusedAtOnceUntilItAnswers() {
        VersionId id = cluster.declare("silent", "v1", s -> s.get(request -> 1));
        try (Dispatcher hasty = cluster.dispatcher(Duration.ofMillis(500))) {
            assertThat(hasty.send(Call.get("silent", "k")).join().status()).isEqualTo(503);
            await().until(() -> hasty.send(Call.get("silent", "k")).isDone());

            cluster.startJob(id);
            await().until(() -> hasty.send(Call.get("silent", "k")).join().isSuccess());
        }
    }

    @Test
    void callToARestoringViewWaitsAndIsNever404() {
        record Row(int n) {}
        cluster.deploy("restoring", "v1", s -> s.serving(View.named("rows", Row.class)));

        CompletableFuture<Reply> reply = dispatcher.send(Call.get("restoring", "k"));
        await().until(() -> TestCluster.BACKEND.refusedLookUps.get() >= 2);
        TestCluster.BACKEND.views.put("rows", new TreeMap<>(Map.of("k", "{\"n\":1}")));

        assertThat(reply.join()).hasToString("200 {\"n\":1}");
    }

    @Test
    void callsSentWhileTheJobIsAwayAreAnsweredAndEachPostRunsOnce() {
        var posts = new AtomicInteger();
        VersionId id = cluster.deploy("away", "v1", s -> s.get(Request::key).post(request -> posts.incrementAndGet()));
        assertThat(dispatcher.awaitAnswering(id, LONG)).isTrue();
        cluster.stopJob(id);
        List<CompletableFuture<Reply>> replies = IntStream.range(0, 40)
                .mapToObj(i -> dispatcher.send(i < 20 ? Call.post("away", new byte[1]) : Call.get("away", "k" + i)))
                .toList();

        cluster.startJob(id);
        cluster.startJob(id);

        assertThat(replies).allMatch(reply -> reply.join().isSuccess());
        assertThat(posts).hasValue(20);
    }

    @Test
    void removedVersionFinishesItsCallsAndThenLetsGoOfItsCode() {
        var release = new CountDownLatch(1);
        VersionId id = cluster.deploy("leaving", "v1", s -> s.get(request -> release.await(1, TimeUnit.HOURS)));
        CompletableFuture<Reply> reply = dispatcher.send(Call.get("leaving", "k"));
        var gateways = new Gateways(cluster.client);

        long revision = cluster.unlist(id);

        assertThat(status("leaving", RouteRequest.TRUSTED)).isEqualTo(404);
        assertThat(gateways.isDrained(id, revision)).isFalse();
        release.countDown();
        assertThat(reply.join().status()).isEqualTo(200);
        assertThat(gateways.awaitDrained(id, revision, LONG)).isTrue();
        cluster.stopJob(id);
        await().until(() -> TestCluster.OPEN_LEASES.get(id).get() == 0);
        assertThat(cluster.client.getMap(ServiceMaps.ROUTES).get("leaving")).isNull();
    }

    @Test
    void serviceThatIsDroppedAndDeployedAgainAnswers() {
        VersionId id = cluster.deploy("again", "v1", s -> s.get(request -> 1));
        assertThat(status("again", RouteRequest.TRUSTED)).isEqualTo(200);
        cluster.unlist(id);
        cluster.stopJob(id);
        ServiceMaps.drop(cluster.members.get(0), id, true);

        cluster.deploy("again", "v1", s -> s.get(request -> 2));

        assertThat(dispatcher.send(Call.get("again", "k")).join()).hasToString("200 2");
    }

    @Test
    void observersSeeRoutedCallsButNotTheirCopies() {
        cluster.deploy("shadow", "v1", s -> s.get(Request::time));
        cluster.deploy("shadow", "v2", s -> s.get(Request::time));
        List<CompletableFuture<Reply>> copies = new CopyOnWriteArrayList<>();
        Runnable stop = dispatcher.observe("shadow", (call, reply, nanos) -> copies.add(dispatcher.copy(call, "v2")));

        Reply live = dispatcher.send(Call.get("shadow", "k")).join();
        await().until(() -> !copies.isEmpty());
        Reply copy = copies.get(0).join();
        stop.run();
        dispatcher.send(Call.get("shadow", "k")).join();

        assertThat(copies).hasSize(1);
        assertThat(copy.version()).isEqualTo("v2");
        assertThat(copy.text()).isEqualTo(live.text());
        assertThat(dispatcher.stats())
                .filteredOn(stats -> stats.id().equals(new VersionId("shadow", "v2")))
                .singleElement()
                .returns(0L, VersionStats::requests);
    }

    @Test
    void plainPipelineWithNoRouteIsFoundAndLeavesNoEntries() {
        cluster.members.get(0).getJet().newJob(PlainPipelines.reversing("mirror_request", "mirror_response", ""));

        await().until(() ->
                dispatcher.send(Call.get("mirror", "abc")).join().text().equals("cba"));
        await().until(() -> cluster.client.getMap("mirror_request").isEmpty()
                && cluster.client.getMap("mirror_response").isEmpty());
    }

    @Test
    void closedDispatcherLeavesNothingInTheCluster() {
        VersionId id = cluster.deploy("tidy", "v1", s -> s.get(request -> 1));
        assertThat(dispatcher.awaitAnswering(id, LONG)).isTrue();
        Dispatcher visitor = cluster.dispatcher(LONG);
        CompletableFuture<Reply> reply = visitor.send(Call.get("tidy", "k"));

        visitor.close();

        assertThat(reply).isCompletedWithValueMatching(Reply::isSuccess);
        assertThat(visitor.send(Call.get("tidy", "k")).join().status()).isEqualTo(503);
        await().until(() -> new Gateways(cluster.client).reports().size() == 1);
        await().until(() -> cluster.client.<String, Object>getMap("tidy_v1_request").keySet().stream()
                        .map(key -> key.split(":")[0])
                        .distinct()
                        .count()
                == 1);
    }

    private static int status(String service, RouteRequest caller) {
        return dispatcher.send(Call.get(service, "k"), caller).join().status();
    }

    private static Map<String, Long> versions(String service, RouteRequest caller) {
        List<CompletableFuture<Reply>> replies = IntStream.range(0, 1000)
                .mapToObj(i -> dispatcher.send(Call.get(service, "k" + i), caller))
                .toList();
        assertThat(replies).allMatch(reply -> reply.join().isSuccess());
        return replies.stream()
                .collect(Collectors.groupingBy(reply -> reply.join().version(), Collectors.counting()));
    }

    private static VersionStats stats(String service) {
        return dispatcher.stats().stream()
                .filter(stats -> stats.id().service().equals(service))
                .findFirst()
                .orElseThrow();
    }
}
