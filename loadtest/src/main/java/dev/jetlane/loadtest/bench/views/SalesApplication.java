package dev.jetlane.loadtest.bench.views;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.View;

/** A view as a newcomer writes it: two ordinary records and a merge. It is deployed as a jar. */
public final class SalesApplication implements Application {
    public static final String TOPIC = "sales";
    static final String VIEW = "sales_by_product";

    public record Sale(String invoice, String product, int quantity, double unitPrice, String country) {}

    public record Total(String product, long sales, long quantity, double revenue) {
        static Total of(Sale sale) {
            return new Total(sale.product(), 1, sale.quantity(), sale.quantity() * sale.unitPrice());
        }

        Total plus(Total other) {
            return new Total(product, sales + other.sales, quantity + other.quantity, revenue + other.revenue);
        }
    }

    @Override
    public void declare(Deployment deployment) {
        deployment
                .view(View.named(VIEW, Total.class))
                .from(TOPIC, Sale.class)
                .keyedBy(Sale::product)
                .reduce(Total::of, Total::plus);
    }
}
