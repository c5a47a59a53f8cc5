package dev.jetlane.onlineshop;

import dev.jetlane.api.*;
import java.time.Duration;
import java.util.*;
import org.jspecify.annotations.Nullable;

public final class OnlineShop implements Application {
    record Line(String product, int quantity, int totalCents) {
        static boolean isValid(Line line) {
            return line != null && line.product != null && line.quantity > 0 && line.totalCents >= 0;
        }
    }

    record Order(String customer, List<Line> lines) {}

    record Confirm() {}

    record Cancel() {}

    record Change(String status) {}

    record Goods(String product, int quantity, @Nullable String order) {}

    record Payment(String order, String reference) {}

    record Shipment(String order, String parcel) {}

    record Customer(String id, String name, String country) {}

    record OrderRow(
            String status,
            Order placed,
            @Nullable Payment payment,
            @Nullable Shipment shipment) {}

    record Details(OrderRow order, @Nullable Customer customer) {}

    record Revenue(String name, long cents) {
        Revenue plus(Revenue other) {
            return new Revenue(name, cents + other.cents);
        }
    }

    static final class Stock {
        private long left;

        Goods reserve(Goods wanted) {
            require(wanted.quantity <= left, 409, "Only %d of %s left".formatted(left, wanted.product));
            return wanted;
        }
    }

    record Level(long left) {}

    static final class OrderState {
        private final List<Goods> held = new ArrayList<>();
        private Order placed = new Order("", List.of());
        private @Nullable Payment payment;
        private @Nullable Shipment shipment;
        private String status = "placing";
        private boolean sold;

        Order place(Order order) {
            require(placed.lines.isEmpty(), 409, "The order exists");
            return order;
        }

        Change decide(String next) {
            require(!placed.lines.isEmpty(), 404, "There is no such order");
            require(isOpen() && shipment == null, 409, "The order is " + (isOpen() ? "shipped" : status));
            return new Change(next);
        }

        void change(Change change, Context context) {
            status = isOpen() ? change.status : status;
            settle(context);
        }

        boolean isOpen() {
            return status.equals("placing") || status.equals("reserved");
        }

        /** Follows every event, so a reservation that comes after the order's end goes back too. */
        void settle(Context context) {
            while (!isOpen() && !held.isEmpty()) {
                context.emit("shop-restocks", held.get(0).product, held.remove(0));
            }
            if (sold != (!placed.lines.isEmpty() && status.equals("reserved") && payment != null)) {
                sold = !sold;
                for (Line line : placed.lines) {
                    var revenue = new Revenue(line.product, sold ? line.totalCents : -line.totalCents);
                    context.emit("shop-sales", line.product, revenue);
                }
            }
        }
    }

    static final View<Level> STOCK = View.named("shop_stock_levels", Level.class);
    static final View<OrderRow> ORDERS = View.named("shop_order_states", OrderRow.class);
    static final View<Customer> CUSTOMERS = View.named("shop_customers", Customer.class);
    static final View<Revenue> SOLD = View.named("shop_revenue_by_order", Revenue.class);
    static final View<Revenue> BY_COUNTRY = View.named("shop_revenue_by_country", Revenue.class);
    static final View<Revenue> BY_PRODUCT = View.named("shop_revenue_by_product", Revenue.class);

    @Override
    public void declare(Deployment app) {
        Duration payWithin = Duration.parse(app.setting("pay-within", "PT30M"));
        List.of("restocks", "reservations", "payments", "shipments", "customers", "unpaid", "sales")
                .forEach(name -> app.topic(Topic.named("shop-" + name)));
        app.view(STOCK)
                .state(Stock::new, stock -> new Level(stock.left))
                .on(Events.from("shop-restocks", Goods.class).keyedBy(Goods::product), (s, g) -> s.left += g.quantity)
                .decide(Goods.class, Stock::reserve, "shop-reservations", Goods.class, (s, g) -> s.left -= g.quantity);
        app.view(ORDERS)
                .state(OrderState::new, s -> new OrderRow(s.status, s.placed, s.payment, s.shipment))
                .decide(Order.class, OrderState::place, "shop-orders", Order.class, (s, order, context) -> {
                    s.placed = order;
                    context.after("unpaid", payWithin);
                    s.settle(context);
                })
                .decide(Confirm.class, (s, c) -> s.decide("reserved"), "shop-changes", Change.class, OrderState::change)
                .decide(Cancel.class, (s, c) -> s.decide("cancelled"), "shop-changes", Change.class, OrderState::change)
                .on(Events.from("shop-reservations", Goods.class).keyedBy(g -> "" + g.order), (s, goods, context) -> {
                    s.held.add(goods);
                    s.settle(context);
                })
                .on(Events.from("shop-payments", Payment.class).keyedBy(Payment::order), (s, payment, context) -> {
                    s.payment = payment;
                    s.settle(context);
                })
                .on(Events.from("shop-shipments", Shipment.class).keyedBy(Shipment::order), (s, e) -> s.shipment = e)
                .on(Events.from("shop-unpaid", Change.class).keyedByRecordKey(), OrderState::change)
                .onTimer((s, name, context) -> {
                    if (s.isOpen() && !s.sold && s.shipment == null) {
                        context.emit("shop-unpaid", context.key(), new Change("expired"));
                    }
                });
        app.view(CUSTOMERS)
                .from("shop-customers", Customer.class)
                .keyedBy(Customer::id)
                .latest();
        app.view(BY_PRODUCT)
                .from("shop-sales", Revenue.class)
                .keyedBy(Revenue::name)
                .reduce(sale -> sale, Revenue::plus);
        app.view(SOLD)
                .from(ORDERS)
                .filter(order -> order.status.equals("reserved") && order.payment != null)
                .join(CUSTOMERS, order -> order.placed.customer, (order, customer) -> {
                    long cents = order.placed.lines.stream()
                            .mapToLong(Line::totalCents)
                            .sum();
                    return new Revenue(customer == null ? "unknown" : customer.country, cents);
                });
        app.view(BY_COUNTRY)
                .from(SOLD)
                .groupedBy(Revenue::name)
                .total(sale -> sale, Revenue::plus, (a, b) -> new Revenue(a.name, a.cents - b.cents));
        app.service("shop_orders", "v1")
                .requireToken()
                .reading(STOCK, CUSTOMERS)
                .post(OnlineShop::place)
                .joining(ORDERS)
                .answer((r, order) -> new Details(
                        order, r.find(CUSTOMERS, order.placed.customer).orElse(null)));
        app.service("shop_cancel", "v1").requireToken().reading(ORDERS).post(r -> r.ask(ORDERS, r.key(), new Cancel()));
        app.service("shop_stock", "v1").serving(STOCK);
        app.service("shop_product_revenue", "v1").requireToken().serving(BY_PRODUCT);
        app.service("shop_country_revenue", "v1").requireToken().serving(BY_COUNTRY);
    }

    /** The order comes first, so its timer returns the stock if this stops half way. */
    private static Response place(Request request) {
        Order order = request.body(Order.class);
        List<Line> lines = Objects.requireNonNullElse(order.lines, List.of());
        require(!lines.isEmpty() && lines.size() <= 100, 400, "An order has 1 to 100 lines");
        require(order.customer != null && lines.stream().allMatch(Line::isValid), 400, "Check the customer and lines");
        Order placed = request.ask(ORDERS, request.key(), order);
        try {
            placed.lines.forEach(l -> request.ask(STOCK, l.product, new Goods(l.product, l.quantity, request.key())));
        } catch (Refusal shortage) {
            request.ask(ORDERS, request.key(), new Cancel());
            throw shortage;
        }
        return Response.created(request.ask(ORDERS, request.key(), new Confirm()));
    }

    private static void require(boolean holds, int status, String otherwise) {
        if (!holds) {
            throw new Refusal(status, otherwise);
        }
    }
}
