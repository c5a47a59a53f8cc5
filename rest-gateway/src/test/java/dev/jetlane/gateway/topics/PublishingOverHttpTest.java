package dev.jetlane.gateway.topics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.gateway.LocalStack;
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
}
