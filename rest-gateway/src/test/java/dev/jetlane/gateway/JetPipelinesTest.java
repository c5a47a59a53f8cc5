package dev.jetlane.gateway;

import static dev.jetlane.gateway.PipelineRig.sale;
import static dev.jetlane.gateway.PipelineRig.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.example.pipelines.Samples;
import com.hazelcast.core.DistributedObject;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import dev.jetlane.cluster.code.DeployedCode;
import dev.jetlane.cluster.member.MemberServices;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class JetPipelinesTest extends PipelineSuite {
    /** A pipeline as it is written for {@code spring-hazelcast-pipeline-dispatcher}, in a class that deploys it. */
    private static final String REVERSER = """
            package org.acme;
            import com.hazelcast.jet.Util;
            import com.hazelcast.jet.pipeline.*;
            import dev.jetlane.jet.*;
            public class Reverser implements JetPipeline {
                record Word(String key, String text) {
                    String answer() { return new StringBuilder(text).reverse() + " by VERSION"; }
                }
                public String name() { return "reverse"; }
                public String version() { return "VERSION"; }
                public Pipeline build(PipelineContext context) {
                    Pipeline pipeline = Pipeline.create();
                    pipeline.readFrom(Sources.<String, String>mapJournal(
                                    "reverse_VERSION_request", JournalInitialPosition.START_FROM_CURRENT))
                            .withoutTimestamps()
                            .map(request -> new Word(request.getKey(), request.getValue()))
                            .groupingKey(word -> word)
                            .mapStateful(() -> new long[1], (state, key, word) -> Util.entry(word.key(), key.answer()))
                            .writeTo(Sinks.map("reverse_response"));
                    return pipeline;
                }
            }
            """;

    JetPipelinesTest(LocalStack stack) {
        super(stack);
    }

    @Test
    void aPipelineCountsIsListedAndLeavesNothingBehind() {
        stack.publish("counted", sale("ale", 1), "not json", sale("ale", 2), sale("gin", 1));
        Set<String> topics = stack.topics();
        HazelcastInstance member = stack.member().hazelcast();
        var others = MemberServices.get(member, DeployedCode.class).loaded();
        Map<String, String> settings = Map.of("topic", "counted", "map", "counts");

        assertThat(rig.deploy(Samples.Counting.class, settings)
                        .ok()
                        .at("/units/0/kind")
                        .asString())
                .isEqualTo("pipeline");
        rig.awaitMap("counts", Map.of("ale", 2L, "gin", 1L));
        rig.awaitCaughtUp("Counting");

        JsonNode status = rig.status("Counting");
        assertThat(status.at("/versions/v1/state").asString()).isEqualTo("running");
        assertThat(status.path("maps")).hasToString("[\"counts\"]");
        assertThat(status.path("deadLetters").asLong()).isOne();
        assertThat(stack.get("/api/dead-letters/Counting").ok()).singleElement().satisfies(letter -> {
            assertThat(letter.path("value").asString()).isEqualTo("not json");
            assertThat(letter.path("reason").asString()).contains("JSON");
        });
        assertThat(stack.call("DELETE", "/api/dead-letters/Counting", "")
                        .ok()
                        .path("discarded")
                        .asLong())
                .isOne();
        assertThat(rig.status("Counting").path("deadLetters").asLong()).isZero();
        assertThat(stack.get("/api/dead-letters/Counting").ok()).isEmpty();
        Job job = stack.platform().hazelcast().getJet().getJob("pipeline Counting v1");
        assertThat(job.getConfig().getClassLoaderFactory())
                .as("a class that plain clients lack")
                .isNull();
        assertThat(member.getConfig().getJetConfig().isResourceUploadEnabled()).isFalse();
        assertThat(rig.deploy(Samples.Counting.class, settings)
                        .ok()
                        .at("/units/0/outcome")
                        .asString())
                .isEqualTo("unchanged");
        assertThat(rig.deploy(Samples.Counting.class, Map.of("topic", "counted", "map", "other"))
                        .problem(409))
                .contains("give it a new version");

        List<WeakReference<Object>> loaders = MemberServices.get(member, DeployedCode.class).loaded().stream()
                .filter(jar -> !others.contains(jar) && jar.pipelineClass(Samples.Counting.class.getName()) != null)
                .map(WeakReference<Object>::new)
                .toList();
        assertThat(loaders).hasSize(1);
        rig.undeploy("Counting", "v1");

        assertThat(rig.status("Counting").isMissingNode()).isTrue();
        assertThat(member.getDistributedObjects())
                .extracting(DistributedObject::getName)
                .doesNotContain("counts");
        soon().until(() -> topics.containsAll(stack.topics()));
        soon().until(() -> {
            System.gc();
            return loaders.get(0).get() == null;
        });
    }

    @Test
    void recordsGoIntoMapsThatClientsReadWithNoClassAndComeBackOnAnyThread() {
        stack.deploy(PipelineRig.jar(Samples.Tallying.class, Samples.Merging.class), Map.of("topic", "tallied"), "")
                .ok();
        stack.publish("tallied", sale("ale", 2), sale("ale", 3));

        soon().untilAsserted(() -> assertThat(rig.map("tallies").get("ale"))
                .asInstanceOf(InstanceOfAssertFactories.MAP)
                .containsEntry("units", 5L)
                .containsEntry("size", "SMALL")
                .containsEntry("since", Instant.EPOCH));
        rig.awaitCaughtUp("Merging");
        stack.publish("merged-questions", sale("ale", 0));
        rig.awaitMap("merged_answers", Map.of("ale", 5L));
    }

    @Test
    void aPipelineBesideAnApplicationLooksUpItsViewAndKeepsItDeployed() {
        byte[] jar = PipelineRig.jar(
                Samples.Joining.class, Apps.class, Apps.Sale.class, Apps.Total.class, Apps.Totals.class);
        stack.deploy(jar, Map.of("view", "stocked", "topic", "joined", "to", "joined-out"), "")
                .ok();
        stack.publish("stocked-sales", sale("ale", 7));
        soon().until(() -> stack.get("/api/views/stocked/ale").status() == 200);
        stack.publish("joined", sale("ale", 1), sale("gin", 1));

        soon().untilAsserted(() -> assertThat(rig.records("joined-out"))
                .containsExactlyInAnyOrder("ale={\"units\":7}", "gin={\"units\":-1}"));
        assertThat(stack.call("DELETE", "/api/deployments/stocked/v1?force=true", "")
                        .problem(409))
                .contains("read by pipeline Joining v1");
        assertThat(rig.deploy(Samples.Batch.class, Map.of("map", "stocked")).problem(409))
                .contains("view stocked v1", "both write to the map 'stocked'");
        assertThat(rig.deploy(Samples.Batch.class, Map.of("map", "stocked.v2")).problem(409))
                .contains("both write");
        rig.undeploy("Joining", "v1");
        rig.undeploy("stocked", "v1");

        rig.deploy(Samples.Batch.class, Map.of("map", "stocked")).ok();
        soon().until(() -> rig.status("Batch").path("state").asString().equals("completed"));
        assertThat(rig.map("stocked").get("one")).isEqualTo(3);
        assertThat(stack.deploy(Apps.Totals.class, Map.of("view", "stocked")).problem(409))
                .contains("pipeline Batch v1", "both write");
    }

    @Test
    void whatIsJetlanesOwnOrCannotWorkIsRefusedAtDeploy() {
        for (String map : List.of("router_config", "jetlane.directory", "__jet.records", "any_v1_request")) {
            assertThat(rig.deploy(Samples.Batch.class, Map.of("map", map)).problem(400))
                    .contains(map, "Jetlane's own");
        }
        assertThat(rig.deploy(Samples.Batch.class, Map.of("map", "any_response"))
                        .problem(400))
                .contains("without reading");
        assertThat(rig.deploy(Samples.Copying.class, Map.of("topic", "a", "to", "jetlane.dead-letters.x"))
                        .problem(400))
                .contains("Jetlane's own");
        assertThat(rig.deploy(
                                Samples.KafkaWriting.class,
                                Map.of("broker", stack.brokerAddress(), "to", "_jetlane.control"))
                        .problem(400))
                .contains("Jetlane's own");
        assertThat(rig.deploy(Samples.Answering.class, Map.of("from", "plain", "map", "out"))
                        .problem(400))
                .contains("journal of 'plain'");
        assertThat(rig.deploy(Samples.Joining.class, Map.of("view", "ghost", "topic", "a", "to", "b"))
                        .problem(409))
                .contains("'ghost', which is not deployed");
        assertThat(rig.deploy(Samples.Batch.class, Map.of()).problem(400))
                .contains("pipeline Batch v1", "--set map=VALUE");
        assertThat(rig.deploy(Samples.Batch.class, Map.of("map", "m", "typo", "x"))
                        .problem(400))
                .contains("Nothing reads the setting 'typo'");
        assertThat(stack.get("/api/status").ok().path("pipelines")).isEmpty();
    }

    @Test
    void aSinkThatChoosesItsTopicAsItRunsCannotWriteJetlanesOwn() {
        stack.publish("smuggled", sale("ale", 1));
        String to = "jetlane.dead-letters.smuggled";
        rig.deploy(Samples.KafkaCopying.class, Map.of("broker", stack.brokerAddress(), "topic", "smuggled", "to", to))
                .ok();

        soon().until(() ->
                rig.status("KafkaCopying").path("problem").asString("").contains("Jetlane's own"));
        assertThat(stack.topics()).doesNotContain(to);
    }

    @Test
    void aFailingPipelineShowsWhyAndGoesOnFromItsSnapshot(@TempDir Path folder) throws IOException {
        Path mended = folder.resolve("mended");
        rig.deploy(Samples.Failing.class, Map.of("topic", "returned", "mended", mended.toString()))
                .ok();
        stack.publish("returned", sale("ale", 1), sale("ale", 1));
        rig.awaitCaughtUp("Failing");
        long job = stack.platform()
                .hazelcast()
                .getJet()
                .getJob("pipeline Failing v1")
                .getId();
        stack.publish("returned", sale("ale", -1));

        JsonNode failing = soon().until(
                        () -> rig.status("Failing"),
                        now -> now.path("state").asString().equals("failing"));
        assertThat(failing.path("problem").asString())
                .contains("TooHot: no returns of ale, at Samples.java:", "in the stage 'check'");

        Files.createFile(mended);
        rig.awaitMap("failing_counts", Map.of("ale", 3L));
        assertThat(stack.platform()
                        .hazelcast()
                        .getJet()
                        .getJob("pipeline Failing v1")
                        .getId())
                .isEqualTo(job);
    }

    @Test
    void aStageThatWaitsForEverHoldsUpNoOtherJobAndCanBeUndeployed(@TempDir Path folder) {
        Path entered = folder.resolve("entered");
        rig.deploy(Samples.Stuck.class, Map.of("entered", entered.toString())).ok();
        soon().until(() -> Files.exists(entered));

        rig.deploy(Samples.Batch.class, Map.of("map", "beside_stuck")).ok();
        rig.awaitMap("beside_stuck", Map.of("one", 3));

        rig.undeploy("Stuck", "v1");
        assertThat(stack.get("/api/status").ok().path("jobs").toString()).doesNotContain("Stuck");
    }

    @Test
    void twoVersionsWithTheSameClassNamesTakeWeightedTraffic(@TempDir Path folder) throws IOException {
        for (String version : List.of("v1", "v2")) {
            stack.deploy(
                            PipelineRig.compile(
                                    folder.resolve(version), "Reverser", REVERSER.replace("VERSION", version)),
                            Map.of(),
                            "")
                    .ok();
            assertThat(stack.get("/reverse/abc").text()).isEqualTo("cba by v1");
        }

        stack.call("PUT", "/api/routes", "{\"reverse\":{\"v1\":1,\"v2\":1}}").ok();
        assertThat(IntStream.range(0, 40)
                        .mapToObj(i -> stack.get("/reverse/abc").text())
                        .collect(Collectors.toSet()))
                .containsExactlyInAnyOrder("cba by v1", "cba by v2");
        assertThat(stack.call("DELETE", "/api/deployments/reverse/v1", "").problem(409))
                .contains("has weight");
        assertThat(rig.deploy(Samples.Answering.class, Map.of("from", "reverse_v2_request", "map", "reverse_response"))
                        .problem(409))
                .contains("both answer");

        stack.deploy(Apps.Greeter.class, Map.of("service", "reverse", "version", "v3"))
                .ok();
        stack.call("PUT", "/api/routes", "{\"reverse\":{\"v2\":1}}").ok();
        rig.undeploy("reverse", "v1");
        rig.undeploy("reverse", "v3");
        assertThat(stack.get("/reverse/abc").text()).isEqualTo("cba by v2");
        rig.undeploy("reverse", "v2");
        assertThat(stack.get("/api/routes").ok().has("reverse")).isFalse();
    }

    @Test
    void theExampleFindsEachHotSpell(@TempDir Path folder) throws IOException {
        stack.call("PUT", "/api/views/machine_profiles", "{\"topic\":\"limits\",\"key\":\"serialNum\"}")
                .ok();
        stack.publish(
                "limits", "{\"serialNum\":\"M1\",\"warningTemp\":100}", "{\"serialNum\":\"M2\",\"warningTemp\":500}");
        soon().until(() -> stack.get("/api/views/machine_profiles/M2").status() == 200
                && stack.get("/api/views/machine_profiles/M1").status() == 200);
        stack.platform().broker().topics().ensureUserTopic("readings", 1, false);
        stack.publish(
                "readings",
                IntStream.range(0, 70)
                        .mapToObj(i -> "{\"serialNum\":\"M%d\",\"eventTime\":\"%s\",\"bitTemp\":%d}"
                                .formatted(
                                        1 + i % 2,
                                        Instant.parse("2026-03-01T10:00:00Z").plusSeconds(i / 2),
                                        i == 24 || i == 26 ? 140 : 90))
                        .toArray(String[]::new));
        String source = Files.readString(
                Path.of("../examples/overheating-pipeline/src/main/java/dev/jetlane/overheating/Overheating.java"));

        stack.deploy(PipelineRig.compile(folder, "Overheating", source), Map.of("events-topic", "readings"), "")
                .ok();

        soon().untilAsserted(
                        () -> assertThat(rig.records("hot_spells"))
                                .containsExactly(
                                        "M1={\"serialNum\":\"M1\",\"start\":\"2026-03-01T10:00:10Z\",\"averageBitTemp\":100.0,\"hotReadings\":2}"));
        soon().until(() -> rig.map("latest_hot_spell").keySet().equals(Set.of("M1")));
        rig.undeploy("overheating", "v1");
        rig.undeploy("machine_profiles", "v1");
    }

    @Test
    void aRequestThatFailsAPipelineDoesNotFailItAgain() {
        rig.deploy(Samples.Answering.class, Map.of("from", "parse_v1_request", "map", "parse_response"))
                .ok();
        assertThat(stack.get("/parse/12").text()).isEqualTo("{\"units\":12}");

        rig.map("parse_v1_request").set("poison", "twelve");

        soon().until(() -> stack.get("/api/status")
                .ok()
                .at("/services/parse/versions/v1/problem")
                .asString("")
                .contains("NumberFormatException"));
        soon().until(() -> stack.get("/parse/13").text().equals("{\"units\":13}"));
    }
}
