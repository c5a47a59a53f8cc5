package dev.jetlane.example;

import dev.jetlane.api.Application;
import dev.jetlane.api.Decoder;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Refusal;
import dev.jetlane.api.Request;
import dev.jetlane.api.Response;
import dev.jetlane.api.Topic;
import dev.jetlane.api.View;
import java.time.Instant;
import java.util.UUID;

/** Takes orders while there is stock. The warehouse books its movements as lines of text, such as {@code kettle;12}. */
public final class OrderDesk implements Application {
    record Stock(String item, long quantity) {
        static Stock decode(byte[] value) throws Exception {
            String line = Decoder.text().decode(value);
            int split = line.lastIndexOf(';');
            if (split < 1) {
                throw new IllegalArgumentException("Expected ITEM;QUANTITY");
            }
            return new Stock(
                    line.substring(0, split).strip(),
                    Long.parseLong(line.substring(split + 1).strip()));
        }

        Stock plus(Stock movement) {
            return new Stock(item, Math.addExact(quantity, movement.quantity));
        }
    }

    record Order(String id, String item, long quantity, Instant placedAt) {}

    static final View<Stock> STOCK = View.named("stock_on_hand", Stock.class);

    @Override
    public void declare(Deployment deployment) {
        String movements = deployment.topic(Topic.named(deployment.setting("movements-topic", "stock-movements")));
        String orders = deployment.topic(Topic.named(deployment.setting("orders-topic", "placed-orders")));
        int most = Integer.parseInt(deployment.setting("max-quantity", "100"));

        deployment
                .view(STOCK)
                .from(movements, Stock::decode)
                .keyedBy(Stock::item)
                .reduce(movement -> movement, Stock::plus);

        deployment.service("stock", "v1").requireToken().serving(STOCK).post(request -> {
            Stock delivery = goods(request, Integer.MAX_VALUE);
            request.publish(movements, delivery.item(), delivery.item() + ";" + delivery.quantity());
            return Response.accepted(delivery);
        });

        deployment.service("orders", "v1").requireToken().reading(STOCK).post(request -> {
            Stock wanted = goods(request, most);
            String item = wanted.item();
            Stock stock = request.find(STOCK, item).orElseThrow(() -> Refusal.notFound("We do not sell " + item));
            if (stock.quantity() < wanted.quantity()) {
                throw Refusal.conflict("Only %d of %s left".formatted(stock.quantity(), item));
            }
            var order = new Order(UUID.randomUUID().toString(), item, wanted.quantity(), request.time());
            request.publish(orders, order.id(), order);
            request.publish(movements, item, item + ";" + -order.quantity());
            return Response.created(order);
        });
    }

    private static Stock goods(Request request, int most) {
        Stock goods = request.body(Stock.class);
        if (goods.item() == null || goods.item().isBlank() || goods.quantity() < 1 || goods.quantity() > most) {
            throw Refusal.badRequest("Name an item, and a quantity from 1 to " + most);
        }
        return new Stock(goods.item().strip(), goods.quantity());
    }
}
