package dev.jetlane.gateway.lifecycle;

import dev.jetlane.api.Application;
import dev.jetlane.api.Context;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Events;
import dev.jetlane.api.Refusal;
import dev.jetlane.api.Topic;
import dev.jetlane.api.View;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Views with commands, timers and fan-out. The setting {@code name} names the view, and begins its topics' names. */
public final class HandlerApps {
    static final String FIXED = "jetlane.test.items-fixed";

    public record Item(String sku, int units) {}

    public record Basket(List<Item> items) {}

    public record Units(long units) {}

    public record Reserve(int units) {}

    public record Reserved(int units, long left) {}

    public record Invoice(String id, Instant due) {}

    public record Payment(String id) {}

    public record InvoiceRow(boolean paid) {}

    static final class Shelf {
        private long left;

        Reserved decide(Reserve command) {
            if (command.units() > left) {
                throw Refusal.conflict("Only %d left".formatted(left));
            }
            return new Reserved(command.units(), left - command.units());
        }
    }

    static final class InvoiceState {
        private boolean paid;
    }

    /** Its first version brings the service {@code NAME_desk}. Each reservation is also emitted to {@code NAME-picks}. */
    public static final class Stock implements Application {
        @Override
        public void declare(Deployment deployment) {
            String name = deployment.setting("name");
            String version = deployment.setting("version");
            View<Units> stock = View.named(name, Units.class);
            deployment
                    .view(stock, version)
                    .state(Shelf::new, shelf -> new Units(shelf.left))
                    .on(
                            Events.from(topic(deployment, "deliveries"), Item.class)
                                    .keyedBy(Item::sku),
                            (shelf, delivery) -> shelf.left += delivery.units())
                    .decide(
                            Reserve.class,
                            Shelf::decide,
                            name + "-reservations",
                            Reserved.class,
                            (Shelf shelf, Reserved reserved, Context context) -> {
                                shelf.left -= reserved.units();
                                context.emit(name + "-picks", context.key(), reserved);
                            });
            if (version.equals("v1")) {
                deployment
                        .service(name + "_desk", "v1")
                        .serving(stock)
                        .post(request -> request.ask(stock, request.key(), request.body(Reserve.class)));
            }
        }
    }

    /** Emits each invoice to {@code NAME-seen}, and to {@code NAME-overdue} when it is due and unpaid, which deletes it. */
    public static final class Invoices implements Application {
        @Override
        public void declare(Deployment deployment) {
            String name = deployment.setting("name");
            String version = deployment.setting("version");
            deployment
                    .view(View.named(name, InvoiceRow.class), version)
                    .changesTo(name + "-rows")
                    .state(InvoiceState::new, state -> new InvoiceRow(state.paid))
                    .on(
                            Events.from(topic(deployment, "invoices"), Invoice.class)
                                    .keyedBy(Invoice::id)
                                    .timedBy(Invoice::due),
                            (state, invoice, context) -> {
                                context.emit(name + "-seen", context.key(), version);
                                if (!state.paid) {
                                    context.after("due", Duration.ZERO);
                                }
                            })
                    .on(
                            Events.from(topic(deployment, "payments"), Payment.class)
                                    .keyedBy(Payment::id),
                            (state, payment, context) -> {
                                state.paid = true;
                                context.cancel("due");
                            })
                    .onTimer((state, timer, context) -> {
                        context.emit(name + "-overdue", context.key(), version);
                        context.delete();
                    });
        }
    }

    /** Units by product. An item of the product {@code odd} fails, unless {@link #FIXED} is on. */
    public static final class Sales implements Application {
        @Override
        public void declare(Deployment deployment) {
            deployment
                    .view(View.named(deployment.setting("name"), Units.class))
                    .from(topic(deployment, "baskets"), Basket.class)
                    .flatMap(Basket::items)
                    .keyedBy(Item::sku)
                    .reduce(HandlerApps::unitsOf, (earlier, later) -> new Units(earlier.units() + later.units()));
        }
    }

    private HandlerApps() {}

    private static Units unitsOf(Item item) {
        if (item.sku().equals("odd") && !Boolean.getBoolean(FIXED)) {
            throw new IllegalArgumentException("No such product");
        }
        return new Units(item.units());
    }

    private static String topic(Deployment deployment, String suffix) {
        return deployment.topic(
                Topic.named(deployment.setting("name") + "-" + suffix).withPartitions(2));
    }
}
