package dev.jetlane.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.onlineshop.OnlineShop;
import dev.jetlane.reports.ShopReports.Listed;
import dev.jetlane.reports.ShopReports.Revenue;
import dev.jetlane.testkit.TestKit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ShopReportsTest {
    private final TestKit kit = TestKit.of(new OnlineShop(), new ShopReports());

    @AfterEach
    void nothingWasRefused() {
        assertThat(kit.deadLetters()).isEmpty();
    }

    private void place(String id, String customer, String product, int cents) {
        kit.publish("shop-restocks", Map.of("product", product, "quantity", 1));
        var line = Map.of("product", product, "quantity", 1, "totalCents", cents);
        assertThat(kit.post("/shop_orders/" + id, Map.of("customer", customer, "lines", List.of(line)))
                        .status())
                .isEqualTo(201);
    }

    private void pay(String id) {
        kit.publish("shop-payments", Map.of("order", id, "reference", "card"));
    }

    private Listed[] openOrders(String customer) {
        return kit.get("/shop_open_orders/" + customer).as(Listed[].class);
    }

    @Test
    void listsTheOrdersOfOneCustomerUntilTheyShipOrEnd() {
        for (String id : List.of("unpaid", "paid", "shipped", "cancelled")) {
            place(id, "ann", "tea", 300);
        }
        place("other", "o'bob", "tea", 50);
        pay("paid");
        kit.publish("shop-shipments", Map.of("order", "shipped", "parcel", "P-7"));
        kit.post("/shop_cancel/cancelled", "");

        assertThat(openOrders("ann")).containsExactly(new Listed("paid", 300, true), new Listed("unpaid", 300, false));
        assertThat(openOrders("o'bob")).containsExactly(new Listed("other", 50, false));
        assertThat(openOrders("x'%20OR%20'a'='a")).isEmpty();

        kit.advance(Duration.ofHours(1));
        assertThat(openOrders("ann")).containsExactly(new Listed("paid", 300, true));
    }

    @Test
    void ranksTheTenBestSellersByWhatWasPaidAndKept() {
        for (int product = 1; product <= 12; product++) {
            place("o" + product, "ann", "p" + product, 100 * product);
            pay("o" + product);
        }
        place("unpaid", "ann", "p1", 9000);
        kit.post("/shop_cancel/o12", "");

        assertThat(kit.get("/shop_best_sellers").as(Revenue[].class))
                .extracting(Revenue::name)
                .containsExactly("p11", "p10", "p9", "p8", "p7", "p6", "p5", "p4", "p3", "p2");
    }
}
