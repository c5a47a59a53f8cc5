package dev.jetlane.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jetlane.cluster.ClusterMember;
import dev.jetlane.cluster.Installation;
import dev.jetlane.gateway.http.Bodies;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.Secret;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(LocalStack.Shared.class)
class GuardsTest {
    private final LocalStack stack;

    GuardsTest(LocalStack stack) {
        this.stack = stack;
    }

    @ParameterizedTest
    @CsvSource({
        "GET, /api/status",
        "GET, /api/routes",
        "PUT, /api/routes",
        "POST, /api/routes/undo",
        "POST, /api/deployments",
        "DELETE, /api/deployments/a/v1",
        "PUT, /api/views/a",
        "POST, /api/upgrades/a/back",
        "POST, /api/sql",
        "GET, /api/dead-letters/a"
    })
    void adminCallsNeedTheFullToken(String method, String path) {
        stack.call(method, path, "", "Authorization", "Bearer wrong").problem(401);
        stack.call(method, path, "", "Authorization", "Bearer " + LocalStack.DATA_TOKEN)
                .problem(403);
    }

    @Test
    void theDataTokenReadsViewsAndNoTokenLearnsWhichPathsExist() {
        assertThat(stack.call("GET", "/api/views/absent", "", "Authorization", "Bearer " + LocalStack.DATA_TOKEN)
                        .problem(404))
                .contains("absent");
        stack.call("GET", "/api/views/absent", "", "Authorization", "Basic eDp5")
                .problem(401);
        stack.call("GET", "/api/nothing", "", "Authorization", "Bearer").problem(401);
        stack.get("/api/nothing").problem(404);
        stack.call("DELETE", "/api/status", "").problem(405);
    }

    @Test
    void badBodiesAreRefusedWithTheCause() {
        assertThat(stack.call("POST", "/api/sql", "{\"querry\":\"x\"}").problem(400))
                .contains("'querry'");
        assertThat(stack.call("POST", "/api/sql", "{\"limit\":[]}").problem(400))
                .contains("'limit'");
        assertThat(stack.call("POST", "/api/sql", "{").problem(400)).contains("not valid JSON");
        assertThat(stack.call("POST", "/api/sql", "").problem(400)).contains("JSON object");
        assertThat(stack.get("/api/dead-letters/a?limit=many").problem(400)).contains("'limit'");
        stack.call("POST", "/api/sql", " ".repeat(Bodies.MAX_JSON_BYTES + 1)).problem(413);
        stack.call("GET", "/api/status", "", "X-Long", "x".repeat(20_000)).problem(431);
    }

    @Test
    void aMemberWithTheWrongSecretRefusesToStart() {
        Installation right = stack.options(null).installation();
        var wrong = new Installation(
                right.kafka(), right.namespace(), new Secret("some other long secret"), right.members());

        assertThatThrownBy(() -> ClusterMember.start(wrong, "127.0.0.1", 0)).hasMessageContaining("JETLANE_SECRET");
        assertThatThrownBy(() -> Gateway.start(new GatewayOptions(wrong, "a", "b", "127.0.0.1", 0, null)))
                .isInstanceOf(Refused.class)
                .hasMessageContaining("JETLANE_SECRET");
    }
}
