package dev.jetlane.onlineshop;

import static dev.jetlane.onlineshop.OnlineShop.BY_COUNTRY;
import static dev.jetlane.onlineshop.OnlineShop.ORDERS;
import static dev.jetlane.onlineshop.OnlineShop.STOCK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.api.Application;
import dev.jetlane.api.Request;
import dev.jetlane.onlineshop.OnlineShop.Customer;
import dev.jetlane.onlineshop.OnlineShop.Details;
import dev.jetlane.onlineshop.OnlineShop.Goods;
import dev.jetlane.onlineshop.OnlineShop.Level;
import dev.jetlane.onlineshop.OnlineShop.Line;
import dev.jetlane.onlineshop.OnlineShop.Order;
import dev.jetlane.onlineshop.OnlineShop.OrderRow;
import dev.jetlane.onlineshop.OnlineShop.Payment;
import dev.jetlane.onlineshop.OnlineShop.Revenue;
import dev.jetlane.onlineshop.OnlineShop.Shipment;
import dev.jetlane.testkit.Answer;
import dev.jetlane.testkit.Published;
import dev.jetlane.testkit.TestKit;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OnlineShopTest {
    private static final Duration PAY_WITHIN = Duration.ofMinutes(10);
    private static final String[] SAME_REQUEST = {"Idempotency-Key", "first"};
    private static final Order BOTH = new Order("ann", List.of(new Line("tea", 2, 600), new Line("jam", 1, 450)));

    /** The shop's own first steps, as a handler leaves them that dies or stalls. */
    private static final Application INTERRUPTED = app -> {
        app.service("dies", "v1").reading(ORDERS, STOCK).post(request -> {
            request.ask(ORDERS, request.key(), request.body(Order.class));
            reserveTea(request);
            throw new IllegalStateException("Stopped half way");
        });
        app.service("stalled", "v1").reading(STOCK).post(OnlineShopTest::reserveTea);
    };

    private final TestKit kit = TestKit.of(Map.of("pay-within", PAY_WITHIN.toString()), new OnlineShop(), INTERRUPTED);

    private static Goods reserveTea(Request request) {
        return request.ask(STOCK, "tea", new Goods("tea", 2, request.key()));
    }

    @BeforeEach
    void fillTheShelves() {
        kit.publish("shop-restocks", "{\"product\": \"tea\", \"quantity\": 5}");
        kit.publish("shop-restocks", "{\"product\": \"jam\", \"quantity\": 1}");
        kit.publish("shop-customers", new Customer("ann", "Ann", "FR"));
    }

    @AfterEach
    void nothingWasRefused() {
        assertThat(kit.deadLetters()).isEmpty();
    }

    private Answer place(String id, Object order, String... headers) {
        return kit.post("/shop_orders/" + id, order, headers);
    }

    private Answer cancel(String id, String... headers) {
        return kit.post("/shop_cancel/" + id, "", headers);
    }

    private void pay(String id) {
        kit.publish("shop-payments", new Payment(id, "card-" + id));
    }

    private String status(String id) {
        return kit.get("/shop_orders/" + id).as(Details.class).order().status();
    }

    private long left(String product) {
        return kit.get("/shop_stock/" + product).as(Level.class).left();
    }

    private void assertLeft(long tea, long jam) {
        assertThat(List.of(left("tea"), left("jam"))).containsExactly(tea, jam);
    }

    @Test
    void orderReservesAllOfItsProductsOrNone() {
        assertThat(place("1", BOTH).status()).isEqualTo(201);
        assertLeft(3, 0);

        assertThat(place("2", BOTH)).isEqualTo(new Answer(409, "Only 0 of jam left", null));
        assertLeft(3, 0);
        assertThat(status("2")).isEqualTo("cancelled");
    }

    @Test
    void repeatedOrderReservesOnce() {
        Answer first = place("1", BOTH, SAME_REQUEST);

        assertThat(place("1", BOTH, SAME_REQUEST)).isEqualTo(first);
        assertThat(place("1", BOTH)).isEqualTo(new Answer(409, "The order exists", null));
        assertLeft(3, 0);
        assertThat(status("1")).isEqualTo("reserved");
    }

    @Test
    void cancellingReturnsTheStockOnce() {
        place("1", BOTH, SAME_REQUEST);

        assertThat(cancel("1", SAME_REQUEST).status()).isEqualTo(200);
        assertThat(cancel("1")).isEqualTo(new Answer(409, "The order is cancelled", null));
        assertThat(cancel("2").status()).isEqualTo(404);
        kit.advance(PAY_WITHIN);
        assertLeft(5, 1);
        assertThat(kit.published("shop-unpaid")).isEmpty();
    }

    @Test
    void unpaidOrderIsReleasedAndAnnouncedAndAPaidOneIsNot() {
        place("unpaid", BOTH);
        place("paid", new Order("ann", List.of(new Line("tea", 1, 300))));
        kit.advance(PAY_WITHIN.minusMillis(1));
        pay("paid");
        assertLeft(2, 0);

        kit.advance(Duration.ofDays(1));
        pay("unpaid");

        assertThat(kit.published("shop-unpaid")).extracting(Published::key).containsExactly("unpaid");
        assertLeft(4, 1);
        assertThat(status("unpaid")).isEqualTo("expired");
        assertThat(kit.rows(BY_COUNTRY)).isEqualTo(Map.of("FR", new Revenue("FR", 300)));
    }

    @Test
    void orderWhoseHandlerDiedIsReleasedByItsTimerEvenIfPaid() {
        assertThat(kit.post("/dies/1", BOTH, SAME_REQUEST).status()).isEqualTo(500);
        pay("1");
        assertLeft(3, 1);

        kit.advance(PAY_WITHIN);
        assertLeft(5, 1);

        assertThat(place("1", BOTH, SAME_REQUEST)).isEqualTo(new Answer(409, "The order is expired", null));
        assertLeft(5, 1);
    }

    @Test
    void orderWhoseHandlerDiedIsFinishedByARepeat() {
        kit.post("/dies/1", BOTH, SAME_REQUEST);

        assertThat(place("1", BOTH, SAME_REQUEST).status()).isEqualTo(201);
        assertLeft(3, 0);
    }

    @Test
    void reservationThatComesAfterTheCancellationGoesBack() {
        kit.post("/dies/1", BOTH);
        cancel("1");

        assertThat(kit.post("/stalled/1", "").status()).isEqualTo(200);
        assertLeft(5, 1);
    }

    @Test
    void oneGetShowsTheOrderWithItsPaymentShipmentAndCustomer() {
        pay("1");
        place("1", BOTH);
        kit.publish("shop-shipments", new Shipment("1", "P-7"));

        assertThat(kit.get("/shop_orders/1").as(Details.class))
                .isEqualTo(new Details(
                        new OrderRow("reserved", BOTH, new Payment("1", "card-1"), new Shipment("1", "P-7")),
                        new Customer("ann", "Ann", "FR")));
        assertThat(cancel("1")).isEqualTo(new Answer(409, "The order is shipped", null));
    }

    @Test
    void orderThatWasShippedUnpaidKeepsItsStock() {
        place("1", BOTH);
        kit.publish("shop-shipments", new Shipment("1", "P-7"));
        kit.advance(PAY_WITHIN);

        assertLeft(3, 0);
    }

    @Test
    void revenueFollowsPaymentsCancellationsAndACustomersMove() {
        place("1", BOTH);
        place("2", new Order("bob", List.of(new Line("tea", 1, 300))));
        Stream.of("1", "2", "2").forEach(this::pay);
        assertThat(kit.get("/shop_product_revenue/tea").as(Revenue.class)).isEqualTo(new Revenue("tea", 900));
        assertThat(kit.rows(BY_COUNTRY).values()).containsExactly(new Revenue("FR", 1050), new Revenue("unknown", 300));

        kit.publish("shop-customers", new Customer("ann", "Ann", "DE"));
        cancel("2");

        assertThat(kit.get("/shop_product_revenue/tea").as(Revenue.class)).isEqualTo(new Revenue("tea", 600));
        assertThat(kit.get("/shop_country_revenue").text()).isEqualTo("[{\"name\":\"DE\",\"cents\":1050}]");
    }

    @Test
    void badOrderIsRefusedBeforeAnythingIsKept() {
        Stream.of(
                        "{\"customer\": \"ann\"}",
                        "{\"customer\": \"ann\", \"lines\": [null]}",
                        new Order(null, BOTH.lines()),
                        new Order("ann", List.of()),
                        new Order("ann", Collections.nCopies(101, new Line("tea", 1, 1))),
                        new Order("ann", List.of(new Line(null, 1, 1))),
                        new Order("ann", List.of(new Line("tea", -1, 1))),
                        new Order("ann", List.of(new Line("tea", 1, -1))))
                .forEach(order -> assertThat(place("1", order).status()).isEqualTo(400));

        assertThat(kit.rows(ORDERS)).isEmpty();
    }

    @Test
    void whateverHappensOnlyOrdersThatWereSoldKeepStock() {
        var random = new Random(13);
        kit.publish("shop-restocks", new Goods("tea", 35, null));
        kit.publish("shop-restocks", new Goods("jam", 9, null));
        for (int step = 0; step < 500; step++) {
            String id = String.valueOf(step / 8 + random.nextInt(4));
            String[] headers = {"Idempotency-Key", random.nextInt(4) == 0 ? "" : id};
            switch (random.nextInt(9)) {
                case 0 -> kit.post("/dies/" + id, BOTH, headers);
                case 1 -> cancel(id, headers);
                case 2 -> kit.advance(Duration.ofMinutes(random.nextInt(5)));
                case 3, 4 -> pay(id);
                default -> place(id, BOTH, headers);
            }
        }
        kit.advance(PAY_WITHIN);

        long sold = kit.rows(ORDERS).values().stream()
                .filter(order -> order.status().equals("reserved"))
                .count();
        assertThat(sold).isBetween(1L, 10L);
        assertLeft(40 - 2 * sold, 10 - sold);
        assertThat(kit.get("/shop_product_revenue/jam").as(Revenue.class).cents())
                .isEqualTo(450 * sold);
        assertThat(kit.rows(BY_COUNTRY)).isEqualTo(Map.of("FR", new Revenue("FR", 1050 * sold)));
    }
}
