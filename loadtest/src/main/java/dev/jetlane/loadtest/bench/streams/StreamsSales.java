package dev.jetlane.loadtest.bench.streams;

import dev.jetlane.loadtest.bench.applications.SalesApplication;
import dev.jetlane.loadtest.bench.applications.SalesApplication.Sale;
import dev.jetlane.loadtest.bench.applications.SalesApplication.Total;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.kafka.common.serialization.Serde;

/** Sales by product in Kafka Streams. */
public final class StreamsSales {
    private StreamsSales() {}

    private record Sums(long sales, long quantity, double revenue) {
        static Sums of(byte[] stored) {
            var bytes = ByteBuffer.wrap(stored);
            return new Sums(bytes.getLong(), bytes.getLong(), bytes.getDouble());
        }

        byte[] bytes() {
            return ByteBuffer.allocate(24)
                    .putLong(sales)
                    .putLong(quantity)
                    .putDouble(revenue)
                    .array();
        }

        Sums plus(Sale sale) {
            return new Sums(sales + 1, quantity + sale.quantity(), revenue + sale.quantity() * sale.unitPrice());
        }
    }

    public static void main(String[] arguments) throws IOException {
        Serde<Sums> stored = StreamsRun.binary(Sums::bytes, Sums::of);
        var run = new StreamsRun(arguments);
        run.fold(
                SalesApplication.NAME,
                StreamsRun.json(Sale.class),
                Sale::product,
                () -> new Sums(0, 0, 0),
                Sums::plus,
                stored);
        run.finish((String product, Sums sums) -> new Total(product, sums.sales(), sums.quantity(), sums.revenue()));
    }
}
