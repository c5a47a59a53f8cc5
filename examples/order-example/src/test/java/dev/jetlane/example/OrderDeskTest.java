package dev.jetlane.example;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.example.OrderDesk.Order;
import dev.jetlane.example.OrderDesk.Stock;
import dev.jetlane.testkit.TestKit;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrderDeskTest {
    private final TestKit kit = TestKit.of(Map.of("orders-topic", "web-orders", "max-quantity", "10"), new OrderDesk());

    @BeforeEach
    void deliverKettles() {
        kit.publish("stock-movements", "kettle;3");
        assertThat(kit.post("/stock", new Stock("kettle", 2)).status()).isEqualTo(202);
    }

    @Test
    void anOrderIsPublishedAndLowersTheStock() {
        var answer = kit.post("/orders", new Stock("kettle", 5));

        assertThat(answer.status()).isEqualTo(201);
        Order order = answer.as(Order.class);
        assertThat(order).isEqualTo(new Order(order.id(), "kettle", 5, kit.now()));
        assertThat(kit.published("web-orders"))
                .map(event -> event.as(Order.class))
                .containsExactly(order);
        assertThat(kit.get("/stock/kettle").as(Stock.class)).isEqualTo(new Stock("kettle", 0));
    }

    @Test
    void shortStockIsAConflictAndPublishesNothing() {
        var answer = kit.post("/orders", new Stock("kettle", 6));

        assertThat(answer.status()).isEqualTo(409);
        assertThat(answer.text()).contains("Only 5 of kettle left");
        assertThat(kit.published("web-orders")).isEmpty();
        assertThat(kit.row(OrderDesk.STOCK, "kettle")).contains(new Stock("kettle", 5));
    }

    @Test
    void anUnknownItemIsNotFound() {
        assertThat(kit.post("/orders", new Stock("anvil", 1)).status()).isEqualTo(404);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"item\":\"kettle\",\"quantity\":11}",
                "{\"item\":\"kettle\",\"quantity\":-1}",
                "{\"item\":\"kettle\"}",
                "{\"quantity\":1}",
                "kettle"
            })
    void aBadOrderIsRefused(String body) {
        assertThat(kit.post("/orders", body).status()).isEqualTo(400);
    }

    @Test
    void anItemMayHoldTheSeparator() {
        kit.post("/stock", new Stock("pot;9", 1));

        assertThat(kit.row(OrderDesk.STOCK, "pot;9")).contains(new Stock("pot;9", 1));
    }

    @Test
    void aLineThatCannotBeDecodedIsADeadLetter() {
        kit.publish("stock-movements", "kettle 4");

        assertThat(kit.deadLetters())
                .singleElement()
                .satisfies(letter -> assertThat(letter.reason()).contains("ITEM;QUANTITY"));
        assertThat(kit.row(OrderDesk.STOCK, "kettle")).contains(new Stock("kettle", 5));
    }
}
