package dev.jetlane.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.api.Deployment;
import dev.jetlane.api.spec.ServiceSpec;
import dev.jetlane.shop.ShopPipeline.Order;
import dev.jetlane.shop.ShopPipeline.Stock;
import dev.jetlane.testkit.TestKit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ShopPipelineTest {
    private final TestKit kit = TestKit.of(new ShopPipeline());

    @Test
    void theSampleFileLeavesTheLatestLevelOfEachBeer() throws IOException {
        Files.readAllLines(Path.of("../samples/beer-stocks.jsonl"))
                .forEach(line -> kit.publish("beer-stocks-topic", line));

        assertThat(kit.get("/beer_stocks").as(Stock[].class))
                .containsExactlyInAnyOrder(
                        new Stock("Chimay", 0),
                        new Stock("Chouffe", 0),
                        new Stock("Karmeliet", 142),
                        new Stock("Moinette", 42));
        assertThat(kit.get("/beer_stocks/Moinette").text()).isEqualTo("{\"beerName\":\"Moinette\",\"stockLevel\":42}");
    }

    @Test
    void anOrderThatArrivesLateDoesNotReplaceANewerOne() {
        var newer = new Order("P-1", kit.now(), 3, "2 Cask Lane");
        kit.publish("delivery-orders-topic", newer);
        kit.publish("delivery-orders-topic", new Order("P-1", kit.now().minusSeconds(1), 2, "1 Cask Lane"));

        assertThat(kit.get("/delivery_orders/P-1").as(Order.class)).isEqualTo(newer);
    }

    @Test
    void aParcelNumberComesBackAsItWasSent() {
        String order = "{\"parcelNumber\":%s,\"timestamp\":\"%s\",\"articlesNumber\":2,\"address\":\"1 Cask Lane\"}";
        kit.publish("delivery-orders-topic", order.formatted("41", kit.now()));
        kit.publish("delivery-orders-topic", order.formatted("\"042\"", kit.now()));

        assertThat(kit.get("/delivery_orders/41").text()).isEqualTo(order.formatted("41", kit.now()));
        assertThat(kit.get("/delivery_orders/042").text()).isEqualTo(order.formatted("\"042\"", kit.now()));
    }

    @Test
    void anOrderExpiresAWeekAfterItWasLastWritten() {
        kit.publish("delivery-orders-topic", new Order("P-1", kit.now(), 3, "2 Cask Lane"));
        kit.advance(Duration.ofDays(6));
        kit.publish("delivery-orders-topic", new Order("P-1", kit.now(), 4, "2 Cask Lane"));
        kit.advance(Duration.ofDays(6));
        assertThat(kit.get("/delivery_orders/P-1").status()).isEqualTo(200);

        kit.advance(Duration.ofHours(25));
        assertThat(kit.get("/delivery_orders/P-1").status()).isEqualTo(404);
    }

    @Test
    void onlyOrdersNeedAToken() {
        assertThat(Deployment.of(List.of(new ShopPipeline()), Map.of()).services())
                .filteredOn(ServiceSpec::tokenRequired)
                .map(ServiceSpec::name)
                .containsExactly("delivery_orders");
    }
}
