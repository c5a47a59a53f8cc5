package dev.jetlane.gateway.lifecycle;

import static dev.jetlane.gateway.JsonApi.eventually;
import static dev.jetlane.gateway.JsonApi.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.gateway.JsonApi;
import dev.jetlane.gateway.LocalStack;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(LocalStack.Shared.class)
class WindowRowsTest {
    @Test
    void aWindowsRowsAreServedQueriedBuiltOnAndUpgraded(LocalStack stack) {
        var api = new JsonApi(stack);
        try (var window = new Deployed(stack);
                var builtOn = new Deployed(stack)) {
            window.deploy(VisitsApp.class, Map.of("version", "v1", "gap", "PT10M"), "");
            builtOn.deploy(VisitsApp.Longer.class, Map.of(), "");
            api.publish("win_clicks", click("ann", "10:00"), click("ann", "10:15"), click("bob", "12:00"));
            awaitClicks(api, "win_visits", "[[1],[1]]");

            api.publish("win_clicks", click("ann", "10:08"));
            api.awaitRow("win_visits/ann/2020-01-01T10:00:00Z", "{'visitor':'ann','clicks':3}");
            awaitClicks(api, "win_visits", "[[3]]");
            awaitClicks(api, "win_longer", "[[3]]");

            window.deploy(VisitsApp.class, Map.of("version", "v2", "gap", "PT8M", "ignored", "bob"), "");
            // With no event of bob's to move its time on, v2 would by itself close ann's last session in eight minutes.
            window.switchTo("win_visits", "v2");
            assertThat(api.get("/api/views/win_visits/ann/2020-01-01T10:08:00Z"))
                    .isEqualTo(json("{'visitor':'ann','clicks':2}"));
            awaitClicks(api, "win_visits", "[[1],[2]]");
            awaitClicks(api, "win_longer", "[[2]]");
        }
    }

    private static String click(String user, String time) {
        return "{'user':'%s','at':'2020-01-01T%s:00Z'}".formatted(user, time);
    }

    private static void awaitClicks(JsonApi api, String view, String rows) {
        String query = "{'query':'SELECT clicks FROM %s ORDER BY clicks'}".formatted(view);
        eventually(() ->
                assertThat(api.call("POST", "/api/sql", query).path("rows")).isEqualTo(json(rows)));
    }
}
