package dev.jetlane.reports;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Query;
import dev.jetlane.api.View;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A customer's open orders, and the ten best sellers. Needs the online shop, of whose rows it names only what it uses. */
public final class ShopReports implements Application {
    record Line(long totalCents) {}

    record Placed(String customer, List<Line> lines) {}

    record Payment(String reference) {}

    record Shipment(String parcel) {}

    record Order(
            String status,
            Placed placed,
            @Nullable Payment payment,
            @Nullable Shipment shipment) {
        boolean isOpen() {
            return status.equals("reserved") && shipment == null;
        }

        OpenOrder open() {
            long cents = placed.lines.stream().mapToLong(Line::totalCents).sum();
            return new OpenOrder(placed.customer, cents, payment != null);
        }
    }

    record OpenOrder(String customer, long cents, boolean paid) {}

    record Listed(String id, long cents, boolean paid) {}

    record Revenue(String name, long cents) {}

    static final View<Order> ORDERS = View.named("shop_order_states", Order.class);
    static final View<Revenue> PRODUCTS = View.named("shop_revenue_by_product", Revenue.class);
    static final View<OpenOrder> OPEN = View.named("shop_orders_open", OpenOrder.class);
    static final View<Revenue> SELLERS = View.named("shop_sellers", Revenue.class);

    private static final String OF_CUSTOMER =
            "SELECT __key AS id, cents, paid FROM shop_orders_open WHERE customer = ? ORDER BY id";

    @Override
    public void declare(Deployment app) {
        app.view(OPEN).indexedBy("customer").from(ORDERS).filter(Order::isOpen).map(Order::open);
        app.view(SELLERS).indexedBy("cents").from(PRODUCTS).filter(product -> product.cents > 0);

        app.service("shop_open_orders", "v1")
                .requireToken()
                .reading(OPEN)
                .get(request -> request.sql(Listed.class, OF_CUSTOMER, request.key()));
        app.service("shop_best_sellers", "v1")
                .requireToken()
                .reading(SELLERS)
                .get(request -> request.select(
                                SELLERS, Query.all().descending("cents").limit(10))
                        .rows());
    }
}
