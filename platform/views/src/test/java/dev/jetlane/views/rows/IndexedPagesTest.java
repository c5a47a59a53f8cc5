package dev.jetlane.views.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastJsonValue;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.index.IndexPlan;
import dev.jetlane.binding.index.RowIndex;
import dev.jetlane.binding.index.RowQuery;
import dev.jetlane.internals.JsonIndexes;
import dev.jetlane.internals.SafeHazelcast;
import dev.jetlane.refusal.Refused;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Indexed pages of real members, beside a filter and a sort in plain Java. */
class IndexedPagesTest {
    private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");
    private static final BigDecimal LARGE = new BigDecimal("99999999999999999999.00");
    private static final List<HazelcastInstance> MEMBERS = new ArrayList<>();
    private static final List<RowIndex> INDEXES =
            RowIndex.allOf("items", Item.class, List.of(List.of("kind", "price"), List.of("at"), List.of("stock")));
    private static final List<Field<?>> FIELDS = List.of(
            new Field<>("kind", Item::kind),
            new Field<>("price", Item::price),
            new Field<>("at", Item::at),
            new Field<>("stock", Item::stock));

    private final Random random = new Random(14);
    private final Map<String, Item> items = new HashMap<>();
    private final String map = "items-" + UUID.randomUUID();

    record Item(String kind, BigDecimal price, Instant at, Integer stock) {}

    private record Field<T extends Comparable<T>>(String name, Function<Item, T> value) {
        Comparator<Item> order() {
            return Comparator.comparing(value, Comparator.nullsFirst(Comparator.naturalOrder()));
        }
    }

    @BeforeAll
    static void start() {
        join();
        join();
    }

    private static void join() {
        Config config = SafeHazelcast.member(
                "indexed-pages",
                "127.0.0.1",
                0,
                MEMBERS.stream()
                        .map(member -> "127.0.0.1:"
                                + member.getCluster()
                                        .getLocalMember()
                                        .getAddress()
                                        .getPort())
                        .toList());
        config.setProperty("hazelcast.wait.seconds.before.join", "0");
        config.setProperty("hazelcast.heartbeat.interval.seconds", "1");
        config.setProperty("hazelcast.max.no.heartbeat.seconds", "5");
        IndexedPages.configure(config);
        MEMBERS.add(Hazelcast.newHazelcastInstance(config));
    }

    @AfterAll
    static void stop() {
        MEMBERS.forEach(member -> member.getLifecycleService().terminate());
    }

    /** Prices differ past a double's digits, and times are written with fractions of different lengths. */
    private Item anyItem() {
        return new Item(
                List.of("a", "B", "10", "9", "é", "").get(random.nextInt(6)),
                LARGE.add(BigDecimal.valueOf(random.nextInt(30), 2)),
                START.plusMillis(250L * random.nextInt(40)),
                random.nextInt(24) - 12);
    }

    private void change(int count) {
        for (int i = 0; i < count; i++) {
            String key = "k" + random.nextInt(300);
            Item item = anyItem();
            if (random.nextInt(10) == 0) {
                items.remove(key);
                MEMBERS.get(0).getMap(map).delete(key);
            } else {
                item = random.nextInt(10) == 0 ? new Item(item.kind, null, item.at, null) : item;
                items.put(key, item);
                MEMBERS.get(0)
                        .getMap(map)
                        .set(key, new HazelcastJsonValue(new String(new Binding().json(item), UTF_8)));
            }
        }
    }

    private void buildIndexes() {
        MEMBERS.forEach(member -> INDEXES.forEach(new JsonIndexes(member, map)::build));
    }

    private List<String> keys(Map<String, String> parameters, int limit) {
        var keys = new ArrayList<String>();
        String after = null;
        do {
            RowPage page = new IndexedPages(MEMBERS.get(0), map)
                    .read(new IndexPlan(new RowQuery(INDEXES, parameters, after, limit)));
            page.rows().forEach(row -> keys.add(row.getKey()));
            after = page.next();
        } while (after != null);
        return keys;
    }

    private void askAtRandom(int queries) {
        for (int i = 0; i < queries; i++) {
            var parameters = new TreeMap<String, String>();
            Predicate<Item> wanted = item -> true;
            for (Field<?> field : FIELDS) {
                for (String suffix : List.of("", ".min", ".max")) {
                    if (random.nextInt(7) == 0) {
                        Item bound = anyItem();
                        parameters.put(
                                field.name + suffix, field.value.apply(bound).toString());
                        wanted = wanted.and(item -> field.value.apply(item) != null
                                && (suffix.equals(".max") || field.order().compare(item, bound) >= 0)
                                && (suffix.equals(".min") || field.order().compare(item, bound) <= 0));
                    }
                }
            }
            Comparator<Item> order = Comparator.comparingInt(any -> 0);
            if (parameters.isEmpty() || random.nextBoolean()) {
                Field<?> sort = FIELDS.get(random.nextInt(FIELDS.size()));
                boolean descending = random.nextBoolean();
                parameters.put("sort", (descending ? "-" : "") + sort.name);
                order = descending ? sort.order().reversed() : sort.order();
            }
            List<String> found = keys(parameters, 1 + random.nextInt(40));

            var expected = new HashMap<>(items);
            expected.values().removeIf(wanted.negate());
            assertThat(found).as("%s", parameters).containsExactlyInAnyOrderElementsOf(expected.keySet());
            assertThat(found.stream().map(items::get).toList())
                    .as("%s", parameters)
                    .isSortedAccordingTo(order);
        }
    }

    @Test
    void pagesHoldJustTheMatchingRowsInOrderThroughChangesAJoinAndALoss() {
        change(400);
        buildIndexes();
        askAtRandom(100);
        change(300);
        askAtRandom(100);

        join();
        askUntilSettled();
        MEMBERS.remove(1).getLifecycleService().terminate();
        askUntilSettled();
        change(100);
        askAtRandom(50);
    }

    /** While rows move, a query may be refused. It may not be answered wrongly. */
    private void askUntilSettled() {
        await().atMost(Duration.ofMinutes(1))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .ignoreException(Refused.class)
                .until(() -> {
                    // The check of safety would go on calling a member that is gone but still listed.
                    HazelcastInstance master = MEMBERS.get(0);
                    boolean settled = master.getCluster().getMembers().size() == MEMBERS.size()
                            && master.getPartitionService().isClusterSafe();
                    askAtRandom(20);
                    return settled;
                });
    }

    @Test
    void rowThatMovesDuringAReadComesOnce() {
        change(400);
        buildIndexes();
        Set<String> keys = Set.copyOf(items.keySet());
        var reading = new AtomicBoolean(true);
        var writer = CompletableFuture.runAsync(() -> {
            while (reading.get()) {
                keys.forEach(key -> MEMBERS.get(0)
                        .getMap(map)
                        .set(key, new HazelcastJsonValue("{\"stock\":" + random.nextInt(1000) + "}")));
            }
        });
        try {
            for (int i = 0; i < 200; i++) {
                assertThat(keys(Map.of("sort", i % 2 == 0 ? "stock" : "-stock"), 1000))
                        .hasSize(keys.size())
                        .containsAll(keys);
            }
        } finally {
            reading.set(false);
        }
        writer.join();
    }
}
