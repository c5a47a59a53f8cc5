package dev.jetlane.views;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.core.metrics.Measurement;
import com.hazelcast.jet.core.metrics.MetricTags;
import dev.jetlane.api.Decoder;
import dev.jetlane.api.View;
import dev.jetlane.engine.event.Keys;
import dev.jetlane.views.rows.RowPage;
import dev.jetlane.views.rows.Rows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;

/** A view as Jet sees it. */
class ViewJobTest {
    @Test
    void plainClientReadsTheTrueCountsOfAJobThatUsesEveryMemberForOnePartition() {
        String topic = Rig.topic(1);
        HazelcastInstance client = Rig.client();
        try (var view = RunningView.start(Samples.totals(topic))) {
            IntStream.range(0, 100).forEach(i -> Rig.put(topic, 0, null, Samples.amount("k" + i % 40, 1)));
            Rig.put(topic, 0, null, "{broken");
            view.caughtUp();
            Job job = client.getJet().getJob(view.job.getId());

            RunningView.soon().untilAsserted(() -> {
                assertThat(byVertex(job, "emittedCount")).containsEntry("read " + topic, 101L);
                assertThat(byVertex(job, "receivedCount")).containsEntry("fold into " + topic, 101L);
                assertThat(Stream.of("events", "rows", "deadLetters", "lag")
                                .map(name -> byVertex(job, name).get("fold into " + topic)))
                        .containsExactly(100L, 40L, 1L, 0L);
            });
            assertThat(job.getMetrics().get("receivedCount").stream()
                            .filter(count -> count.tag(MetricTags.VERTEX).startsWith("fold") && count.value() > 0)
                            .map(count -> count.tag(MetricTags.MEMBER))
                            .distinct())
                    .hasSameSizeAs(Rig.MEMBERS);
        } finally {
            client.shutdown();
        }
    }

    private static Map<String, Long> byVertex(Job job, String metric) {
        return job.getMetrics().get(metric).stream()
                .filter(count -> !"snapshot".equals(count.tag(MetricTags.ORDINAL)))
                .collect(Collectors.toMap(count -> count.tag(MetricTags.VERTEX), Measurement::value, Long::sum));
    }

    @Test
    void largeRecordsWaitInTheBrokerAndNotInJetsQueues() {
        String topic = Rig.topic(1);
        var gate = new Semaphore(0);
        var decoded = new AtomicInteger();
        Decoder<Integer> length = value -> {
            decoded.incrementAndGet();
            return value.length;
        };
        int records = 120;
        IntStream.range(0, records).forEach(i -> Rig.put(topic, 0, "k", "x".repeat(500_000)));
        try (var view = RunningView.start(deployment -> deployment
                .view(View.named(topic, Samples.Total.class))
                .from(topic, length)
                .keyedByRecordKey()
                .reduce(
                        bytes -> {
                            gate.acquireUninterruptibly();
                            return new Samples.Total(1, bytes);
                        },
                        (sum, more) -> new Samples.Total(sum.count() + 1, sum.sum() + more.sum())))) {
            RunningView.soon().during(Duration.ofSeconds(1)).until(() -> decoded.get() > 20 && decoded.get() < 60);
            gate.release(records);
            view.caughtUp();
            assertThat(view.row("k")).isEqualTo(Samples.total(records, records * 500_000L));
        }
    }

    @Test
    void shardsAgreeWithTheJavaProducersPartitioner() {
        var random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            String key = random.ints(1 + random.nextInt(12), 1, 0x500)
                    .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                    .toString();
            assertThat(Keys.shardOf(key, 12)).isEqualTo(Utils.toPositive(Utils.murmur2(key.getBytes(UTF_8))) % 12);
        }
    }

    @Test
    void pagesListEveryRowOnceInSmallAndLargeViews() {
        String topic = Rig.topic(2);
        try (var view = RunningView.start(Samples.totals(topic))) {
            List<String> few = fill(topic, 25);
            view.caughtUp();
            assertThat(list(view.rows, 5, null)).isEqualTo(few);

            List<String> many = fill(topic, 21_000);
            view.caughtUp();
            assertThat(list(view.rows, 777, null).stream().sorted().toList()).isEqualTo(many);
            assertThat(list(view.rows, 3, "K2099")).hasSize(10);
            assertThatThrownBy(() -> view.rows.page("k1", 5, null)).hasMessageContaining("not a cursor");
        }
    }

    private static List<String> list(Rows rows, int limit, String search) {
        var keys = new ArrayList<String>();
        String after = null;
        do {
            RowPage page = rows.page(after, limit, search);
            assertThat(page.rows().size()).isLessThanOrEqualTo(limit);
            page.rows().forEach(row -> keys.add(row.getKey()));
            after = page.next();
        } while (after != null);
        return keys;
    }

    private static List<String> fill(String topic, int count) {
        List<String> keys =
                IntStream.range(0, count).mapToObj("k%05d"::formatted).toList();
        keys.stream()
                .map(key -> Rig.send(topic, null, key, Samples.amount(key, 1)))
                .toList()
                .forEach(Rig.BROKER.topics()::await);
        return keys;
    }
}
