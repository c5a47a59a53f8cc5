package dev.jetlane.loadtest.bench.views;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.loadtest.bench.harness.Benchmark;
import dev.jetlane.loadtest.bench.harness.Comparison;
import dev.jetlane.loadtest.bench.harness.Options;
import dev.jetlane.loadtest.bench.harness.Report;
import dev.jetlane.loadtest.stack.AppJar;
import dev.jetlane.loadtest.stack.Http;
import dev.jetlane.loadtest.stack.HttpReply;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Reads of ten rows by an index, beside reads of one by its key, over HTTP on one connection. It fails where one takes more than
 * five times as long. Options: {@code --rows N}, {@code --members N} and {@code --reads N}.
 */
public final class IndexBenchmark implements Benchmark {
    private static final int PAGE = 10;
    private static final double MOST_TIMES = 5;
    private static final String APPLICATION = """
            public class Orders implements Application {
                public record Order(String id, String customer, java.math.BigDecimal total, Instant placed) {}

                public void declare(Deployment app) {
                    View<Order> orders = View.named("orders", Order.class);
                    app.view(orders).indexedBy("customer", "placed").indexedBy("total")
                            .from("orders", Order.class).keyedBy(Order::id).latest();
                    app.service("order_list", "v1").serving(orders);
                }
            }
            """;

    /** What follows a view's path, and the ids that it must give. */
    private record Read(String path, List<String> ids) {}

    @Override
    public void run(Options options, Report report) {
        int customers = options.number("rows", 1_000_000) / PAGE;
        int members = options.number("members", 2);
        int reads = options.number("reads", 10_000);
        options.requireAllRead();
        var kinds = new LinkedHashMap<String, IntFunction<Read>>();
        kinds.put("by key", n -> new Read("/o" + n * PAGE, List.of("o" + n * PAGE)));
        kinds.put("one customer's ten", n -> new Read("?customer=c" + n + "&sort=-placed&limit=10", lastFirst(n)));
        kinds.put(
                "the top ten of a range",
                n -> new Read("?total.max=" + (n * PAGE + PAGE) + "&sort=-total&limit=10", lastFirst(n)));
        try (Stack stack = Stack.named("index").members(members).start()) {
            fill(stack, customers * PAGE);
            var slow = new ArrayList<String>();
            for (String view : List.of("/order_list", "/api/views/orders")) {
                // The first round warms up.
                medians(stack.http(), view, kinds, customers, reads);
                Map<String, Double> millis = medians(stack.http(), view, kinds, customers, reads);
                double byKey = Objects.requireNonNull(millis.remove("by key"));
                millis.forEach((kind, median) -> {
                    report.headline(Comparison.lower(
                            view + ", " + kind, "ms", median, "five reads by key", MOST_TIMES * byKey));
                    if (median > MOST_TIMES * byKey) {
                        slow.add(view + ", " + kind);
                    }
                });
            }
            if (!slow.isEmpty()) {
                throw new AssertionError("Slower than five reads by key: " + slow);
            }
        }
    }

    private static List<String> lastFirst(int customer) {
        return IntStream.range(0, PAGE)
                .mapToObj(i -> "o" + (customer * PAGE + PAGE - 1 - i))
                .toList();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // An event that is lost fails a read.
    private static void fill(Stack stack, int rows) {
        stack.kafka().createTopic("orders", 4);
        try (Producer<byte[], byte[]> producer = stack.kafka().producer(Map.of("batch.size", 256 << 10))) {
            for (int n = 0; n < rows; n++) {
                String order = "{\"id\":\"o%d\",\"customer\":\"c%d\",\"total\":%d.25,\"placed\":\"%s\"}"
                        .formatted(n, n / PAGE, n, Instant.ofEpochSecond(n));
                producer.send(new ProducerRecord<>("orders", ("o" + n).getBytes(UTF_8), order.getBytes(UTF_8)));
            }
        }
        stack.deploy(AppJar.compile(stack.directory(), "orders", APPLICATION));
        stack.awaitCaughtUp("orders");
        Wait.until(
                "every row",
                () -> stack.status().at("/views/orders/rows").asInt() == rows
                        && stack.http().get("/order_list?sort=total&limit=1").status() == 200);
    }

    /** The kinds take turns, so that all meet the same conditions. */
    private static Map<String, Double> medians(
            Http gateway, String view, Map<String, IntFunction<Read>> kinds, int customers, int reads) {
        var random = new Random(reads);
        var millis = new LinkedHashMap<String, List<Double>>();
        for (int i = 0; i < reads; i++) {
            kinds.forEach((kind, maker) -> {
                Read read = maker.apply(random.nextInt(customers));
                long start = System.nanoTime();
                HttpReply reply = gateway.get(view + read.path());
                millis.computeIfAbsent(kind, first -> new ArrayList<>()).add((System.nanoTime() - start) / 1e6);
                if (!reply.expect(200).json().findValuesAsString("id").equals(read.ids())) {
                    throw new AssertionError("Expected %s, but %s".formatted(read.ids(), reply));
                }
            });
        }
        var medians = new LinkedHashMap<String, Double>();
        millis.forEach((kind, times) ->
                medians.put(kind, times.stream().sorted().toList().get(reads / 2)));
        return medians;
    }
}
