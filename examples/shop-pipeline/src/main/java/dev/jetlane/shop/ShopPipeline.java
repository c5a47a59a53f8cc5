package dev.jetlane.shop;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Topic;
import dev.jetlane.api.View;
import java.time.Duration;
import java.time.Instant;

/** Serves stock levels to anyone, and orders, which show an address, to callers with a token. */
public final class ShopPipeline implements Application {
    record Stock(String beerName, int stockLevel) {}

    /** Some shops number their parcels and some name them. A String would give 41 back as "41". */
    record Order(Object parcelNumber, Instant timestamp, int articlesNumber, String address) {
        Order {
            if (!(parcelNumber instanceof String || parcelNumber instanceof Number)) {
                throw new IllegalArgumentException("An order needs a parcelNumber that is text or a number");
            }
        }
    }

    static final View<Stock> STOCKS = View.named("beer_stock_levels", Stock.class);
    static final View<Order> ORDERS = View.named("latest_delivery_orders", Order.class);

    @Override
    public void declare(Deployment deployment) {
        Topic stocks = Topic.named(deployment.setting("stocks-topic", "beer-stocks-topic"));
        deployment
                .view(STOCKS)
                .from(deployment.topic(stocks), Stock.class)
                .keyedBy(Stock::beerName)
                .latest();
        deployment.service("beer_stocks", "v1").serving(STOCKS);

        Topic orders = Topic.named(deployment.setting("orders-topic", "delivery-orders-topic"));
        deployment
                .view(ORDERS)
                .from(deployment.topic(orders), Order.class)
                .keyedBy(Order::parcelNumber)
                .timedBy(Order::timestamp)
                .expireAfter(Duration.ofDays(7))
                .latest();
        deployment.service("delivery_orders", "v1").requireToken().serving(ORDERS);
    }
}
