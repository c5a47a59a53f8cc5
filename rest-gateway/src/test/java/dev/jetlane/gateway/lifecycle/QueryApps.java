package dev.jetlane.gateway.lifecycle;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Topic;
import dev.jetlane.api.View;
import dev.jetlane.api.ViewSource;
import java.math.BigDecimal;
import java.time.Instant;

/** Applications whose views are queried. */
final class QueryApps {
    record Order(String id, String customer, BigDecimal total, Instant placed) {}

    static final View<Order> ORDERS = View.named("queried_orders", Order.class);

    private QueryApps() {}

    /** The settings are {@code version}, {@code topic}, and {@code index} for one more. */
    public static final class Orders implements Application {
        @Override
        public void declare(Deployment app) {
            ViewSource<Order> view =
                    app.view(ORDERS, app.setting("version", "v1")).indexedBy("customer", "total");
            if (!app.setting("index", "").isEmpty()) {
                view.indexedBy(app.setting("index"));
            }
            view.from(app.topic(Topic.named(app.setting("topic"))), Order.class)
                    .keyedBy(Order::id)
                    .latest();
        }
    }

    public static final class Reports implements Application {
        @Override
        public void declare(Deployment app) {
            app.service("queried", "v1").serving(ORDERS);
            app.service("queried_report", "v1").reading(ORDERS).get(request -> switch (request.key()) {
                case "scan" -> request.scan(ORDERS).map(Order::total).reduce(BigDecimal.ZERO, BigDecimal::add);
                case "page" -> request.page(ORDERS).rows().size();
                default -> request.sql(String.class, request.query("sql").orElseThrow(), request.key());
            });
        }
    }
}
