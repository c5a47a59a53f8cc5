package dev.jetlane.gateway.lifecycle;

import static dev.jetlane.gateway.JsonApi.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.api.Application;
import dev.jetlane.gateway.Apps;
import dev.jetlane.gateway.JsonApi;
import dev.jetlane.gateway.LocalStack;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Deploys and steers views and windows over HTTP. Closing undeploys them, so that the shared stack stays light. */
final class Deployed implements AutoCloseable {
    static final String CARRY_OVER = "?carryOver=true";

    private final LocalStack stack;
    private final JsonApi api;
    private final Set<String> names = new LinkedHashSet<>();

    Deployed(LocalStack stack) {
        this.stack = stack;
        this.api = new JsonApi(stack);
    }

    void deploy(Class<? extends Application> application, Map<String, String> settings, String query) {
        names.addAll(stack.deploy(Apps.jar(application), settings, query).ok().findValuesAsString("name"));
    }

    void undeploy(String name, String version) {
        api.call("DELETE", "/api/deployments/%s/%s?force=true".formatted(name, version), "");
    }

    /** Tries again while the version has not caught up. */
    void switchTo(String view, String version) {
        eventually(() -> api.call("POST", "/api/upgrades/" + view + "/switch", "{'version':'%s'}".formatted(version)));
    }

    void switchBack(String view) {
        eventually(() -> api.call("POST", "/api/upgrades/" + view + "/back", ""));
    }

    JsonNode status(String name) {
        return api.get("/api/status").path("views").path(name);
    }

    /** Waits until the version lists just these values, and its status counts as many. */
    void awaitLetters(String name, String version, List<String> values) {
        eventually(() -> {
            assertThat(api.letters(name + "?limit=1000&version=" + version))
                    .as("the letters of %s %s", name, version)
                    .containsExactlyInAnyOrderElementsOf(values);
            assertThat(status(name)
                            .path("versions")
                            .path(version)
                            .path("deadLetters")
                            .asInt())
                    .as("deadLetters of %s %s", name, version)
                    .isEqualTo(values.size());
        });
    }

    @Override
    public void close() {
        // A view cannot go before those that are built on it.
        var latestFirst = new ArrayList<>(names);
        Collections.reverse(latestFirst);
        for (String name : latestFirst) {
            JsonNode status = status(name);
            String active = status.path("version").asString("");
            Stream.concat(
                            status.path("versions").propertyNames().stream().filter(other -> !other.equals(active)),
                            Stream.of(active).filter(version -> !version.isEmpty()))
                    .forEach(version ->
                            stack.call("DELETE", "/api/deployments/%s/%s?force=true".formatted(name, version), ""));
        }
    }
}
