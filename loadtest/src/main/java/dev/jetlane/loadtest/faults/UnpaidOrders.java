package dev.jetlane.loadtest.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.loadtest.stack.AppJar;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Unchecked;
import dev.jetlane.loadtest.stack.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Timers that fall due while a member is killed, and during an outage of every process. */
final class UnpaidOrders {
    private static final Duration TIMER = Duration.ofSeconds(10);
    private static final Duration BETWEEN_ORDERS = Duration.ofMillis(10);
    private static final int MOST_ORDERS = 50_000;
    private static final int WAITING_ORDERS = 200;
    private static final String APPLICATION = """
            public class Reminders implements Application {
                public record Ref(String id) {}
                public record Row(boolean paid) {}

                static class State {
                    boolean paid;
                }

                public void declare(Deployment deployment) {
                    deployment.view(View.named("order_states", Row.class))
                            .state(State::new, state -> new Row(state.paid))
                            .on(Events.from("orders", Ref.class).keyedBy(Ref::id), (state, order, context) -> {
                                if (!state.paid) {
                                    context.after("unpaid", Duration.parse("%s"));
                                }
                            })
                            .on(Events.from("payments", Ref.class).keyedBy(Ref::id), (state, payment, context) -> {
                                state.paid = true;
                                context.cancel("unpaid");
                            })
                            .onTimer((state, name, context) -> context.emit("unpaid", context.key(), name));
                }
            }
            """.formatted(TIMER);

    private final Stack stack;
    private final Producer<byte[], byte[]> producer;
    private final Set<String> unpaid = ConcurrentHashMap.newKeySet();
    private volatile boolean flowing = true;

    private UnpaidOrders(Stack stack, Producer<byte[], byte[]> producer) {
        this.stack = stack;
        this.producer = producer;
    }

    static void announceThroughKills(Stage stage) {
        Stack stack = stage.own(builder -> builder.members(2).start());
        stack.kafka().createTopic("orders", 4);
        stack.kafka().createTopic("payments", 2);
        stack.kafka().createTopic("unpaid", 2);
        stack.deploy(AppJar.compile(stack.directory(), "reminders", APPLICATION));
        try (Producer<byte[], byte[]> producer = stack.kafka().producer(Map.of("linger.ms", 0))) {
            new UnpaidOrders(stack, producer).run();
        }
        stage.clear();
    }

    private void run() {
        CompletableFuture<Integer> flow = CompletableFuture.supplyAsync(this::placeOrdersThatAreSoonDue);
        try {
            awaitMoreAnnouncements();
            List<Node> members = stack.membersByAge();
            killBetweenOrderAndPayment("first-", members.get(0));
            awaitMoreAnnouncements();

            // These payments are in time, but no member reads them until their orders' timers are overdue.
            killBetweenOrderAndPayment("second-", members.get(1));
            stack.killAll();
            Wait.pass(TIMER.plusSeconds(1));
            Stage.startAll(stack);
            awaitMoreAnnouncements();
        } finally {
            flowing = false;
        }
        int orders = flow.join() + 2 * WAITING_ORDERS;

        // It falls due after every other, so that a false alarm would come before it.
        unpaid.add("last");
        send("orders", "last", Instant.now().minus(TIMER).plusSeconds(2));
        Wait.until("every unpaid order to be announced", () -> new HashSet<>(announced()).containsAll(unpaid));
        List<String> announced = announced();
        var once = new HashSet<>(unpaid);
        List<String> wrong = announced.stream().filter(id -> !once.remove(id)).toList();
        Stage.require(wrong.isEmpty(), "These were announced twice, or although they were paid: %s", wrong);
        Stage.note("of %d orders, each of the %d unpaid ones was announced once", orders + 1, announced.size());
    }

    /** Keeps timers firing at the moment of each fault. Every other order is paid beforehand. Returns their number. */
    private int placeOrdersThatAreSoonDue() {
        int placed = 0;
        for (; flowing && placed < MOST_ORDERS; placed++) {
            String id = "flow-" + placed;
            if (placed % 2 == 0) {
                send("payments", id, Instant.now());
            } else {
                unpaid.add(id);
            }
            send("orders", id, Instant.now().minus(TIMER).plusMillis(placed % 11 * 100L));
            Wait.pass(BETWEEN_ORDERS);
        }
        return placed;
    }

    private void killBetweenOrderAndPayment(String prefix, Node member) {
        Instant placed = Instant.now();
        List<String> ids =
                IntStream.range(0, WAITING_ORDERS).mapToObj(i -> prefix + i).toList();
        ids.forEach(id -> send("orders", id, placed));
        Wait.until(
                "the timers to be set",
                () -> stack.http()
                                .get("/api/views/order_states/" + ids.get(WAITING_ORDERS - 1))
                                .status()
                        == 200);
        member.kill();
        ids.subList(0, WAITING_ORDERS / 2).forEach(id -> send("payments", id, Instant.now()));
        unpaid.addAll(ids.subList(WAITING_ORDERS / 2, WAITING_ORDERS));
        Stage.require(
                Instant.now().isBefore(placed.plus(TIMER)),
                "This machine is too busy to pay an order within %s",
                TIMER);
    }

    private void awaitMoreAnnouncements() {
        int before = announced().size();
        Wait.until("more orders to be announced", () -> announced().size() > before + 20);
    }

    private List<String> announced() {
        return stack.kafka().read("unpaid").stream()
                .map(record -> new String(record.key(), UTF_8))
                .toList();
    }

    /** Returns once the broker has it. */
    private void send(String topic, String id, Instant time) {
        byte[] json = "{\"id\": \"%s\"}".formatted(id).getBytes(UTF_8);
        Unchecked.run(
                () -> producer.send(new ProducerRecord<>(topic, null, time.toEpochMilli(), id.getBytes(UTF_8), json))
                        .get());
    }
}
