package dev.jetlane.gateway;

import static dev.jetlane.gateway.JsonApi.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.SourceBuilder;
import dev.jetlane.cluster.Platform;
import dev.jetlane.cluster.deploy.DeployOptions;
import dev.jetlane.cluster.deploy.Deployments;
import dev.jetlane.cluster.member.Members;
import dev.jetlane.cluster.units.Retired;
import dev.jetlane.cluster.units.Unit;
import dev.jetlane.state.Broker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What deploys and undeploys do about topics: their names, their leftovers and their lost history. */
@ExtendWith(LocalStack.Shared.class)
class DeployTopicsTest {
    private static final String TEA = "{'product':'tea','units':2}";
    private static final Semaphore RELEASED = new Semaphore(0);
    private static final Semaphore BLOCKING = new Semaphore(0);

    private final LocalStack stack;
    private final JsonApi api;
    private final Broker broker;

    DeployTopicsTest(LocalStack stack) {
        this.stack = stack;
        this.api = new JsonApi(stack);
        this.broker = stack.platform().broker();
    }

    @Test
    void namesWhoseDeadLetterTopicsWouldCollideAreRefusedInEitherOrder() {
        subscribe("bills", "audit").ok();
        assertThat(plainView("bills_audit").problem(409)).contains("view bills_audit v1", "subscription bills.audit");

        plainView("bills_check").ok();
        assertThat(subscribe("bills", "check").problem(409))
                .contains("subscription bills.check", "view bills_check v1");

        subscribe("bills", "a_b").ok();
        assertThat(subscribe("bills.a", "b").problem(409)).contains("subscription bills.a_b");

        broker.topics().create("jetlane.dead-letters.bills.gone", 1, Map.of());
        assertThat(plainView("bills_gone").problem(409)).contains("'jetlane.dead-letters.bills.gone', which exists");

        broker.topics().create("my.own-sales", 1, Map.of());
        assertThat(stack.deploy(Apps.Totals.class, Map.of("view", "my_own")).problem(409))
                .contains("which the jar declares");
    }

    @Test
    void aDeployThatTimesOutNamesTheCauseAndDeletesOnlyTheEmptyTopicsThatItMade(@TempDir Path folder) throws Exception {
        broker.topics().create("late-earlier", 1, Map.of());
        Path jar = Files.write(folder.resolve("late.jar"), Apps.jar(ReleaseApps.WithTopics.class));
        Platform parts = stack.platform();
        var impatient = new Deployments(
                new Members(parts.hazelcast()),
                broker,
                parts.control(),
                parts.routes(),
                parts.views(),
                parts.dispatcher(),
                parts.monitor(),
                Duration.ofSeconds(2));
        occupyJobName("service late v1");
        try (var ignored = parts.control().onChange(state -> {
            // Before the deploy hears that it is stored, and so before it can fail.
            if (state.get(Unit.ALL, "late v1").isPresent()) {
                try (var producer = new TopicClient(stack).producer(Map.of())) {
                    var unused = producer.send(new ProducerRecord<>("late-written", "{}"));
                }
            }
        })) {
            assertThatThrownBy(() -> impatient.deploy(jar, DeployOptions.DEFAULT))
                    .hasMessageContainingAll(
                            "nothing was deployed", "service late v1: an earlier job of its name is being ended");
        } finally {
            RELEASED.release();
        }

        eventually(() -> assertThat(stack.topics())
                .contains("late-earlier", "late-written")
                .doesNotContain("late-empty"));
        eventually(() -> assertThat(parts.control().state().all(Retired.ALL)).isEmpty());
    }

    @Test
    void theOnlyVersionThatHoldsTrimmedEventsNeedsForceAndALateStartIsNoted() {
        count("trimmed");
        assertThat(stack.deploy(Apps.Totals.class, Map.of("view", "trimmed", "version", "v2"))
                        .ok()
                        .toString())
                .doesNotContain("earlier events");
        api.awaitRow("trimmed/tea?version=v2", "{'product':'tea','units':4}");
        broker.topics()
                .await(broker.admin()
                        .deleteRecords(Map.of(new TopicPartition("trimmed-sales", 0), RecordsToDelete.beforeOffset(1)))
                        .all());

        undeploy("trimmed/v2").ok();
        assertThat(undeploy("trimmed/v1").problem(409)).contains("first 1 records have been removed", "--force");
        api.awaitRow("trimmed/tea", "{'product':'tea','units':4}");
        undeploy("trimmed/v1?force=true").ok();

        assertThat(stack.deploy(Apps.Totals.class, Map.of("view", "trimmed"))
                        .ok()
                        .at("/units/0/note")
                        .asString())
                .contains("starts without earlier events", "first 1 records");
        api.awaitRow("trimmed/tea", "{'product':'tea','units':2}");
        // It holds nothing that the topic lacks.
        undeploy("trimmed/v1").ok();
    }

    @Test
    void aFoldWhoseTopicIsCompactedOrDeletedOrMadeAgainNeedsForce() {
        count("orphan");

        broker.topics().configure("orphan-sales", Map.of("cleanup.policy", "compact"));
        eventually(() -> assertThat(broker.topics().isCompacted("orphan-sales")).isTrue());
        assertThat(undeploy("orphan/v1").problem(409)).contains("it is compacted");

        broker.topics().delete(List.of("orphan-sales"));
        eventually(() -> assertThat(stack.topics()).doesNotContain("orphan-sales"));
        assertThat(undeploy("orphan/v1").problem(409)).contains("it was deleted");

        api.publish("orphan-sales", TEA);
        api.awaitRow("orphan/tea", "{'product':'tea','units':6}");
        assertThat(undeploy("orphan/v1").problem(409)).contains("it was deleted");
        undeploy("orphan/v1?force=true").ok();
    }

    /** Starts a job that does not end, even when it is cancelled, until it is released. */
    private void occupyJobName(String name) throws InterruptedException {
        Pipeline pipeline = Pipeline.create();
        pipeline.readFrom(SourceBuilder.batch("blocked", context -> "")
                        .<String>fillBufferFn((none, buffer) -> {
                            BLOCKING.release();
                            RELEASED.acquireUninterruptibly();
                            buffer.close();
                        })
                        .build())
                .writeTo(Sinks.noop());
        stack.member().hazelcast().getJet().newJob(pipeline, new JobConfig().setName(name));
        assertThat(BLOCKING.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
    }

    private void count(String view) {
        stack.deploy(Apps.Totals.class, Map.of("view", view)).ok();
        api.call("GET", "/api/views/" + view + "/tea", "", "Jetlane-After", api.publish(view + "-sales", TEA, TEA));
    }

    private LocalStack.Answer undeploy(String unit) {
        return stack.call("DELETE", "/api/deployments/" + unit, "");
    }

    private LocalStack.Answer plainView(String name) {
        return stack.call("PUT", "/api/views/" + name, JsonApi.quoted("{'topic':'bills','key':'id'}"));
    }

    private LocalStack.Answer subscribe(String topic, String name) {
        return stack.call("PUT", "/api/topics/%s/subscriptions/%s".formatted(topic, name), "{}");
    }
}
