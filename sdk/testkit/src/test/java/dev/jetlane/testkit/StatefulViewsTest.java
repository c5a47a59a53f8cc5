package dev.jetlane.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jetlane.api.Context;
import dev.jetlane.api.Events;
import dev.jetlane.api.Key;
import dev.jetlane.api.Refusal;
import dev.jetlane.api.View;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Fan-out, timers, commands and views on views, with the kit's clock. */
class StatefulViewsTest {
    record Item(String sku, int quantity) {}

    record Order(String id, String customer, List<Item> items) {}

    record Payment(String orderId) {}

    record Customer(String id, String country) {}

    record OrderRow(String customer, int units, boolean paid) {}

    record Details(String country, int units, boolean paid) {}

    record Units(long units) {
        Units plus(Units other) {
            return new Units(units + other.units);
        }

        Units minus(Units other) {
            return new Units(units - other.units);
        }
    }

    record Reserve(int quantity) {}

    record Reserved(int quantity, long left) {}

    static final View<Units> SALES = View.named("sales", Units.class);
    static final View<Units> STOCK = View.named("stock", Units.class);
    static final View<OrderRow> ORDERS = View.named("orders", OrderRow.class);
    static final View<Customer> CUSTOMERS = View.named("customers", Customer.class);
    static final View<Details> DETAILS = View.named("details", Details.class);
    static final View<Units> BY_COUNTRY = View.named("by_country", Units.class);

    static final class OrderState {
        private Order order;
        private boolean paid;

        void placed(Order placed, Context context) {
            order = placed;
            if (!paid) {
                context.after("unpaid", Duration.ofMinutes(30));
            }
        }

        void paid(Payment payment, Context context) {
            paid = true;
            context.cancel("unpaid");
        }

        OrderRow row() {
            return order == null
                    ? null
                    : new OrderRow(
                            order.customer(),
                            order.items().stream().mapToInt(Item::quantity).sum(),
                            paid);
        }
    }

    static final class Stock {
        private long left;

        void add(Item delivery) {
            left += delivery.quantity();
        }

        Reserved decide(Reserve command) {
            left -= command.quantity();
            if (left < 0) {
                throw Refusal.conflict("Too few");
            }
            return new Reserved(command.quantity(), left);
        }

        void take(Reserved event) {
            left -= event.quantity();
        }
    }

    private final TestKit kit = TestKit.of(deployment -> {
        deployment
                .view(SALES)
                .from("orders", Order.class)
                .flatMap(Order::items)
                .filter(item -> item.quantity() != 0)
                .keyedBy(item -> Key.of("sku", item.sku()))
                .reduce(item -> new Units(item.quantity()), Units::plus);
        deployment
                .view(ORDERS)
                .changesTo("order_rows")
                .state(OrderState::new, OrderState::row)
                .on(Events.from("orders", Order.class).keyedBy(Order::id), OrderState::placed)
                .on(Events.from("payments", Payment.class).keyedBy(Payment::orderId), OrderState::paid)
                .onTimer((state, name, context) -> {
                    context.emit("unpaid", context.key(), context.time().toString());
                    context.delete();
                });
        deployment
                .view(CUSTOMERS)
                .from("customers", Customer.class)
                .keyedBy(Customer::id)
                .deleteOnNull()
                .latest();
        deployment
                .view(DETAILS)
                .from(ORDERS)
                .join(
                        CUSTOMERS,
                        OrderRow::customer,
                        (order, customer) -> new Details(
                                customer == null ? "unknown" : customer.country(), order.units(), order.paid()));
        deployment
                .view(BY_COUNTRY)
                .from(DETAILS)
                .filter(Details::paid)
                .groupedBy(Details::country)
                .total(details -> new Units(details.units()), Units::plus, Units::minus);
        deployment
                .view(STOCK)
                .state(Stock::new, stock -> new Units(stock.left))
                .on(Events.from("deliveries", Item.class).keyedBy(Item::sku), Stock::add)
                .decide(Reserve.class, Stock::decide, "reservations", Reserved.class, Stock::take);
        deployment
                .service("stock_of", "v1")
                .serving(STOCK)
                .post(request -> request.ask(STOCK, request.key(), request.body(Reserve.class)));
    });

    private void order(String id, String customer, Item... items) {
        kit.publish("orders", new Order(id, customer, List.of(items)));
    }

    @Test
    void oneEventReachesSeveralKeysAndABadItemOnlyItself() {
        order("1", "ann", new Item("a/b", 2), new Item(null, 5), new Item("c", 0), new Item("a/b", 1));

        assertThat(kit.rows(SALES)).isEqualTo(Map.of("sku/a%2Fb", new Units(3)));
        assertThat(kit.deadLetters())
                .singleElement()
                .matches(letter -> letter.reason().contains("is missing"));
    }

    @Test
    void timerFiresOnceAtItsTimeUnlessItIsCancelled() {
        Instant placed = kit.now();
        order("late", "ann", new Item("a", 1));
        order("paid", "ann", new Item("a", 1));
        kit.advance(Duration.ofMinutes(29));
        kit.publish("payments", new Payment("paid"));
        assertThat(kit.published("unpaid")).isEmpty();

        kit.advance(Duration.ofDays(1));
        Instant due = placed.plus(Duration.ofMinutes(30));
        assertThat(kit.published("unpaid")).containsExactly(new Published("late", due.toString(), due));
        assertThat(kit.rows(ORDERS)).containsOnlyKeys("paid");
        assertThat(kit.published("order_rows")).last().isEqualTo(new Published("late", "", due));
    }

    @Test
    void totalsFollowAJoinThroughChangesAndDeletions() {
        order("1", "ann", new Item("a", 2));
        order("2", "bob", new Item("a", 5));
        Stream.of("1", "2").forEach(id -> kit.publish("payments", new Payment(id)));
        assertThat(kit.rows(BY_COUNTRY)).isEqualTo(Map.of("unknown", new Units(7)));

        kit.publish("customers", new Customer("ann", "FR"));
        kit.publish("customers", new Customer("bob", "FR"));
        assertThat(kit.rows(BY_COUNTRY)).isEqualTo(Map.of("FR", new Units(7)));

        kit.publish("customers", new Customer("ann", "DE"));
        kit.publish("customers", "bob", null);
        assertThat(kit.rows(BY_COUNTRY)).isEqualTo(Map.of("DE", new Units(2), "unknown", new Units(5)));

        order("2", "ann", new Item("a", 1));
        assertThat(kit.rows(BY_COUNTRY)).isEqualTo(Map.of("DE", new Units(3)));
    }

    @Test
    void commandIsDecidedOnceAndDecidingChangesNothing() {
        kit.publish("deliveries", new Item("tea", 5));

        for (int sent = 0; sent < 2; sent++) {
            assertThat(kit.post("/stock_of/tea", new Reserve(3), "Idempotency-Key", "first")
                            .as(Reserved.class))
                    .isEqualTo(new Reserved(3, 2));
        }
        assertThat(kit.post("/stock_of/tea", new Reserve(3))).isEqualTo(new Answer(409, "Too few", null));
        assertThat(kit.post("/stock_of/jam", new Reserve(1)).status()).isEqualTo(409);
        assertThat(kit.rows(STOCK)).isEqualTo(Map.of("tea", new Units(2)));
        assertThat(kit.published("reservations")).extracting(Published::key).containsExactly("tea");
    }

    @Test
    void cycleIsRefusedByName() {
        assertThatThrownBy(() -> TestKit.of(deployment -> {
                    deployment.view(SALES).from(STOCK);
                    deployment.view(STOCK).from(SALES).filter(row -> row.units() > 0);
                }))
                .hasMessageContaining("sales <- stock <- sales");
    }
}
