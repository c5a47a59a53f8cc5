package dev.jetlane.gateway.lifecycle;

import static dev.jetlane.gateway.JsonApi.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.gateway.JsonApi;
import dev.jetlane.gateway.LocalStack;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

/** Views on views follow their sources. Each read is made once, with {@code Jetlane-After}, and never tried again. */
@ExtendWith(LocalStack.Shared.class)
class DerivedViewsTest {
    private final LocalStack stack;
    private final JsonApi api;
    private final Deployed deployed;

    DerivedViewsTest(LocalStack stack) {
        this.stack = stack;
        api = new JsonApi(stack);
        deployed = new Deployed(stack);
    }

    @AfterEach
    void undeploy() {
        deployed.close();
    }

    @Test
    void aChainFollowsASwitchOfItsSourceAndRefusesToBeBrokenOrClosed() {
        Map<String, String> settings = Map.of("name", "chain");
        deployed.deploy(ChainApps.Chain.class, settings, "");
        String position = api.publish(
                        "chain-orders",
                        "{'id':'1','customer':'ann','units':[2,3]}",
                        "{'id':'2','customer':'bob','units':[7]}")
                + ","
                + api.publish("chain-customers", "{'id':'ann','country':'fr'}", "{'id':'bob','country':'nowhere'}");
        List<JsonNode> first = List.of(total("fr", 2, 5), total("nowhere", 1, 7));
        assertThat(totalsAfter(position)).isEqualTo(first);

        deployed.deploy(ChainApps.Capitals.class, settings, "");
        assertThat(totalsAfter(position)).isEqualTo(first);
        deployed.switchTo("chain_customers", "v2");
        assertThat(totalsAfter(position)).containsExactly(total("FR", 2, 5), total("unknown", 1, 7));
        position = api.publish("chain-customers", "{'id':'ann','country':'de'}");
        assertThat(totalsAfter(position)).containsExactly(total("DE", 2, 5), total("unknown", 1, 7));
        deployed.switchBack("chain_customers");
        assertThat(totalsAfter(position)).containsExactly(total("de", 2, 5), total("nowhere", 1, 7));

        assertThat(stack.deploy(ChainApps.Circular.class, settings).problem(409))
                .contains("chain_customers", "chain_totals", "chain_located");
        for (String query : List.of("", "?force=true")) {
            assertThat(stack.call("DELETE", "/api/deployments/chain_located/v1" + query, "")
                            .problem(409))
                    .contains("chain_totals");
        }
    }

    private List<JsonNode> totalsAfter(String position) {
        return api.rowsAfter("chain_totals", position);
    }

    private static JsonNode total(String country, int lines, int units) {
        return json("{'country':'%s','lines':%d,'units':%d}".formatted(country, lines, units));
    }
}
