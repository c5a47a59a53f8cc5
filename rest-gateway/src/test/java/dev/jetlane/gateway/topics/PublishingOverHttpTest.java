package dev.jetlane.gateway.topics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Topic;
import dev.jetlane.gateway.LocalStack;
import dev.jetlane.state.StoredLetter;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

@ExtendWith(LocalStack.Shared.class)
class PublishingOverHttpTest {
    private final LocalStack stack;
    private final String path = "/api/topics/t" + UUID.randomUUID();

    PublishingOverHttpTest(LocalStack stack) {
        this.stack = stack;
    }

    @Test
    void bodyThatCurlCallsAFormIsPublishedWithTheDataToken() {
        JsonNode answer = stack.call(
                        "POST",
                        path + "?key=id",
                        "{\"ID\":7,\"note\":\"a=b&c\"}\n{\"ID\":7}",
                        "Content-Type",
                        "application/x-www-form-urlencoded",
                        "Authorization",
                        "Bearer " + LocalStack.DATA_TOKEN)
                .ok();
        assertThat(answer.path("published").asInt()).isEqualTo(2);
        assertThat(answer.path("position").asString()).endsWith("@1");

        JsonNode page = stack.get(path + "/records?max=1").ok();
        assertThat(page.at("/records/0/key").asString()).isEqualTo("7");
        assertThat(page.at("/records/0/value/note").asString()).isEqualTo("a=b&c");
        JsonNode rest = stack.get(
                        path + "/records?values=text&next=" + page.path("next").asString())
                .ok();
        assertThat(rest.path("records").findValuesAsString("value")).containsExactly("{\"ID\":7}");
        assertThat(stack.get(path + "/records?from=latest").ok().path("records"))
                .isEmpty();
    }

    @Test
    void badLineRefusesTheWholeBody() {
        assertThat(stack.call("POST", path, "{}\n{oops}\n{}").problem(400)).startsWith("Line 2: ");
        stack.get(path).problem(404);
    }

    @Test
    void retryWithTheSameKeyPublishesNothingMore() {
        JsonNode first = stack.call("POST", path, "{}", "Idempotency-Key", "k").ok();
        assertThat(stack.call("POST", path, "{}", "Idempotency-Key", "k").ok()).isEqualTo(first);
        stack.call("POST", path, "{\"other\":1}", "Idempotency-Key", "k").problem(409);
        assertThat(stack.get(path + "/records").ok().path("records")).hasSize(1);
    }

    @Test
    void ownTopicsAreRefusedAndNotListed() {
        String own = "/api/topics/_jetlane.control";
        stack.call("POST", own, "{}").problem(403);
        stack.call("PUT", own, "").problem(403);
        stack.call("PUT", own + "/subscriptions/s", "").problem(403);
        stack.get(own + "/records").problem(403);
        stack.call("POST", "/api/topics/jetlane.dead-letters.view", "{}").problem(403);
        stack.call("POST", "/api/topics/no%20spaces", "{}").problem(400);
        assertThat(stack.get("/api/topics").ok().findValuesAsString("name")).noneMatch(name -> name.startsWith("_"));
    }

    @Test
    void putMakesATopicAndThenChangesOnlyWhatItStates() {
        LocalStack.Answer made = stack.call("PUT", path, "{\"partitions\":2,\"retention\":\"P3D\"}");
        assertThat(made.status()).isEqualTo(201);
        assertThat(made.json().path("retention").asString()).isEqualTo("P3D");
        JsonNode grown = stack.call("PUT", path, "{\"partitions\":3}").ok();
        assertThat(grown.path("partitions").asInt()).isEqualTo(3);
        assertThat(grown.path("retention").asString()).isEqualTo("P3D");
        stack.call("PUT", path, "{\"partitions\":1}").problem(409);
        stack.call("PUT", path, "{\"partitions\":0}").problem(400);
        stack.call("PUT", path, "{\"retention\":\"a week\"}").problem(400);
        stack.call("PUT", path, "", "Authorization", "Bearer " + LocalStack.DATA_TOKEN)
                .problem(403);
    }

    @Test
    void deadLetterTopicsOfAnyNamespaceAreClosedToTheDataToken() {
        String[] dataToken = {"Authorization", "Bearer " + LocalStack.DATA_TOKEN};
        for (String name : List.of("jetlane.dead-letters.closed", "staging.dead-letters.closed")) {
            StoredLetter.ensureTopic(stack.platform().broker(), name);
            String topic = "/api/topics/" + name;
            for (String read : List.of("", "/records", "/subscriptions", "/subscriptions/s")) {
                stack.call("GET", topic + read, "", dataToken).problem(403);
            }
            stack.call("GET", topic.replace(".", "%2E") + "/records", "", dataToken)
                    .problem(403);
            stack.call("POST", topic, "{}", dataToken).problem(403);
            stack.call("PUT", topic + "/subscriptions/s", "", dataToken).problem(403);
            stack.call("POST", topic + "/subscriptions/s/receive?consumer=x", "", dataToken)
                    .problem(403);
            stack.call("POST", topic + "/subscriptions/s/exchange", "", dataToken)
                    .problem(403);
            assertThat(stack.call("GET", "/api/topics", "", dataToken).ok().findValuesAsString("name"))
                    .doesNotContain(name);
            assertThat(stack.get("/api/topics").ok().findValuesAsString("name")).contains(name);
            stack.get(topic + "/records").ok();
        }
    }

    /** Declares the topic that the setting {@code topic} names as compacted, and a plain one beside it. */
    public static final class Prices implements Application {
        @Override
        public void declare(Deployment deployment) {
            String topic = deployment.setting("topic");
            deployment.topic(Topic.named(topic).compacted());
            deployment.topic(Topic.named(topic + "-plain"));
            deployment.service("declares_topics", "v1").get(request -> topic);
        }
    }

    @Test
    void deployKeepsEverythingInItsTopicsAndReportsOneThatIsNotAsDeclared() {
        assertThat(stack.call("PUT", path, "").ok().path("retention").isString())
                .isFalse();
        String topic = path.substring(path.lastIndexOf('/') + 1);
        JsonNode result = stack.deploy(Prices.class, Map.of("topic", topic)).ok();
        stack.call("DELETE", "/api/deployments/declares_topics/v1?force=true", "")
                .ok();
        assertThat(result.path("warnings")).singleElement().asString().contains(topic, "is not compacted");
        assertThat(stack.get(path + "-plain").ok().path("retention").isString()).isFalse();
    }
}
