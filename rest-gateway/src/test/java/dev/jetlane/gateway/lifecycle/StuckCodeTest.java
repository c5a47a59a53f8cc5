package dev.jetlane.gateway.lifecycle;

import static dev.jetlane.gateway.JsonApi.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.gateway.JsonApi;
import dev.jetlane.gateway.LocalStack;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

@ExtendWith(LocalStack.Shared.class)
class StuckCodeTest {
    private static final List<String> STUCK = List.of("stuck_fold", "stuck_decoder");

    @Test
    void codeThatNeverReturnsShowsItsKeyAndStackHoldsUpNoOtherViewAndCanBeUndeployed(LocalStack stack) {
        var api = new JsonApi(stack);
        try (var deployed = new Deployed(stack)) {
            deployed.deploy(StuckApp.class, Map.of(), "");
            Toggle.whileOn(StuckApp.HOLDING, () -> {
                api.publish("stuck?key=id", "{'id':'before'}", "{'id':'poison'}", "{'id':'after'}");
                api.awaitRow("stuck_neighbour/after", "{'id':'after'}");

                for (String view : STUCK) {
                    eventually(() -> {
                        JsonNode status = deployed.status(view);
                        assertThat(status.path("state").asString()).as(view).isEqualTo("failing");
                        assertThat(status.path("problem").asString()).contains("poison", "neverReturnFromPoison");
                    });
                }
                api.publish("stuck?key=id", "{'id':'meanwhile'}");
                api.awaitRow("stuck_neighbour/meanwhile", "{'id':'meanwhile'}");
                assertThat(deployed.status("stuck_neighbour").path("state").asString())
                        .isEqualTo("running");

                STUCK.forEach(view -> deployed.undeploy(view, "v1"));
                eventually(() -> assertThat(api.get("/api/status").path("views").propertyNames())
                        .doesNotContainAnyElementsOf(STUCK));
                api.publish("stuck?key=id", "{'id':'afterwards'}");
                api.awaitRow("stuck_neighbour/afterwards", "{'id':'afterwards'}");
            });
        }
    }
}
