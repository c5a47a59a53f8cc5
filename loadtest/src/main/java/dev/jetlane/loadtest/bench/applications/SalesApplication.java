package dev.jetlane.loadtest.bench.applications;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.View;

/** A view as a newcomer writes it: two ordinary records and a merge. It is deployed as a jar. */
public final class SalesApplication implements Application {
    /** Of both the view and its topic, unless the setting {@code name} gives another. */
    public static final String NAME = "sales";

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
        String name = deployment.setting("name", NAME);
        deployment
                .view(View.named(name, Total.class))
                .from(name, Sale.class)
                .keyedBy(Sale::product)
                .reduce(Total::of, Total::plus);
    }
}
