package dev.jetlane.dispatcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jetlane.dispatcher.client.Dispatcher;
import dev.jetlane.dispatcher.message.Call;
import dev.jetlane.dispatcher.message.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class FailoverTest {
    private static final Duration LONG = Duration.ofSeconds(60);
    private static final List<Call.Method> REPEATED = List.of(Call.Method.GET, Call.Method.PUT, Call.Method.DELETE);

    @Test
    void lostMemberFailsNoGetPutOrDeleteAndRepeatsNoPost() {
        var release = new CountDownLatch(1);
        var started = new AtomicInteger();
        Map<Integer, Integer> posts = new ConcurrentHashMap<>();
        try (var cluster = new TestCluster(2);
                Dispatcher dispatcher = cluster.dispatcher(LONG)) {
            VersionId id = cluster.deploy(
                    "shop",
                    "v1",
                    s -> s.get(request -> started.incrementAndGet() > 0 && release.await(1, TimeUnit.HOURS))
                            .put(request -> started.incrementAndGet() > 0 && release.await(1, TimeUnit.HOURS))
                            .delete(request -> started.incrementAndGet() > 0 && release.await(1, TimeUnit.HOURS))
                            .post(request -> posts.merge(request.body(Integer.class), 1, Integer::sum) > 0
                                    && release.await(1, TimeUnit.HOURS)));
            List<CompletableFuture<Reply>> replies = IntStream.range(0, 30)
                    .mapToObj(i -> dispatcher.send(
                            new Call("shop", REPEATED.get(i % 3), "k" + i, "", List.of(), new byte[0], 0)))
                    .toList();
            Dispatcher posting = cluster.dispatcher(Duration.ofSeconds(6));
            assertThat(posting.awaitAnswering(id, LONG)).isTrue();
            List<CompletableFuture<Reply>> posted = IntStream.range(0, 30)
                    .mapToObj(i -> posting.send(Call.post("shop", ("" + i).getBytes(UTF_8))))
                    .toList();
            await().atMost(LONG).until(() -> started.get() == 30 && posts.size() == 30);

            cluster.killOldest();
            await().atMost(LONG)
                    .until(() ->
                            cluster.members.get(0).getCluster().getMembers().size() == 1);
            cluster.startJob(id);
            release.countDown();

            assertThat(replies).allMatch(reply -> reply.join().isSuccess());
            assertThat(posted)
                    .extracting(reply -> reply.join().status())
                    .contains(504)
                    .isSubsetOf(200, 504);
            assertThat(posts.values()).containsOnly(1);
            posting.close();
        }
    }
}
