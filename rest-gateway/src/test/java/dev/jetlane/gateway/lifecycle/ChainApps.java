package dev.jetlane.gateway.lifecycle;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Events;
import dev.jetlane.api.Key;
import dev.jetlane.api.Topic;
import dev.jetlane.api.View;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Views on views. The setting {@code name} begins the name of each view and topic. */
public final class ChainApps {
    static final int MOST_ITEMS = 3;

    /** It replaces the order with the same id, and deletes it if it has no items. */
    public record Order(String id, String customer, List<Integer> units) {}

    public record Line(String id, int place, String customer, int units) {}

    public record Customer(String id, String country) {}

    public record Located(String id, int place, String country, int units) {}

    public record Total(String country, long lines, long units) {
        Total plus(Total other) {
            return new Total(country, lines + other.lines, units + other.units);
        }

        Total minus(Total other) {
            return new Total(country, lines - other.lines, units - other.units);
        }
    }

    static final class LineState {
        private Line line;
    }

    /** Orders fan out into lines, which are joined with customers; those of several units are totalled by country. */
    public static final class Chain implements Application {
        @Override
        public void declare(Deployment deployment) {
            String orders = deployment.topic(
                    Topic.named(deployment.setting("name") + "-orders").withPartitions(2));
            View<Line> lines = view(deployment, "lines", Line.class);
            View<Customer> customers = view(deployment, "customers", Customer.class);
            View<Located> located = view(deployment, "located", Located.class);
            deployment
                    .view(lines)
                    .state(LineState::new, state -> state.line)
                    .on(
                            Events.from(orders, Order.class)
                                    .flatMap(ChainApps::linesOf)
                                    .keyedBy(line -> Key.of(line.id(), line.place())),
                            (state, line, context) -> {
                                state.line = line;
                                if (line.units() == 0) {
                                    context.delete();
                                }
                            });
            deployment
                    .view(customers)
                    .from(customersTopic(deployment), Customer.class)
                    .keyedBy(Customer::id)
                    .deleteOnNull()
                    .latest();
            deployment
                    .view(located)
                    .from(lines)
                    .join(
                            customers,
                            Line::customer,
                            (line, customer) -> new Located(
                                    line.id(),
                                    line.place(),
                                    customer == null ? "unknown" : customer.country(),
                                    line.units()));
            deployment
                    .view(view(deployment, "totals", Total.class))
                    .from(located)
                    .filter(line -> line.units() > 1)
                    .groupedBy(Located::country)
                    .total(line -> new Total(line.country(), 1, line.units()), Total::plus, Total::minus);
        }
    }

    /** A version of the customers that writes countries in capitals, and has none of the country {@code nowhere}. */
    public static final class Capitals implements Application {
        @Override
        public void declare(Deployment deployment) {
            deployment
                    .view(view(deployment, "customers", Customer.class), "v2")
                    .from(customersTopic(deployment), Customer.class)
                    .filter(customer -> !customer.country().equals("nowhere"))
                    .keyedBy(Customer::id)
                    .latest(customer ->
                            new Customer(customer.id(), customer.country().toUpperCase(Locale.ROOT)));
        }
    }

    /** A version of the customers that is built on the totals. */
    public static final class Circular implements Application {
        @Override
        public void declare(Deployment deployment) {
            deployment
                    .view(view(deployment, "customers", Customer.class), "v3")
                    .from(view(deployment, "totals", Total.class))
                    .map(total -> new Customer(total.country(), total.country()));
        }
    }

    private ChainApps() {}

    /** A place that the order does not fill has no units. */
    private static List<Line> linesOf(Order order) {
        return IntStream.range(0, MOST_ITEMS)
                .mapToObj(place -> new Line(
                        order.id(),
                        place,
                        order.customer(),
                        place < order.units().size() ? order.units().get(place) : 0))
                .toList();
    }

    private static <R> View<R> view(Deployment deployment, String suffix, Class<R> row) {
        return View.named(deployment.setting("name") + "_" + suffix, row);
    }

    private static String customersTopic(Deployment deployment) {
        return deployment.topic(
                Topic.named(deployment.setting("name") + "-customers").withPartitions(1));
    }
}
