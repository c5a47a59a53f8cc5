package dev.jetlane.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class RouteTableTest {
    private final RouteTable routes =
            RouteTable.EMPTY.deployed("status", "v1").deployed("status", "v2").deployed("stock", "v1");

    @Test
    void firstVersionGetsWeightOneAndLaterOnesZero() {
        assertThat(RoutesFile.format(routes)).isEqualTo("""
                {
                  "status": {"v1": 1, "v2": 0},
                  "stock": {"v1": 1}
                }
                """);
        assertThat(routes.deployed("status", "v1")).isEqualTo(routes);
    }

    @Test
    void loadChangesOnlyTheServicesThatItNames() {
        Weights moved = Weights.of(Map.of("v2", 1, "v3", 0));

        RouteTable loaded =
                routes.load(RouteTable.EMPTY.with("status", moved), (service, version) -> !version.equals("v3"));

        assertThat(loaded).isEqualTo(routes.with("status", moved));
    }

    @Test
    void weightOnAVersionThatIsNotRunningRefusesTheLoad() {
        assertThatThrownBy(() ->
                        routes.load(RouteTable.EMPTY.with("status", Weights.only("v3")), (service, version) -> false))
                .hasMessageContainingAll("status", "v3", "not running", "--plain");
    }
}
