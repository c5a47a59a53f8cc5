package dev.jetlane.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.sql.SqlResult;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.index.RowIndex;
import dev.jetlane.internals.JsonIndexes;
import dev.jetlane.internals.QueryBounds;
import dev.jetlane.internals.SafeHazelcast;
import dev.jetlane.internals.SelectGuard;
import dev.jetlane.refusal.Refused;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Queries on two members. It is also the contract test of the index scan, the join and the bounds that replace Hazelcast's. */
class SelectRunnerTest {
    private static final int ROWS = 6000;
    private static final int FEW = 40;
    private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");
    private static final BigDecimal LARGE = new BigDecimal("99999999999999999999.00");
    private static final List<HazelcastInstance> MEMBERS = new ArrayList<>();
    private static final List<Item> ITEMS = new ArrayList<>();

    record Item(int id, String kind, BigDecimal price, Instant seen, Integer stock, double weight) {}

    @BeforeAll
    static void start() {
        for (int i = 0; i < 2; i++) {
            Config config = SafeHazelcast.member(
                    "select-runner",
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
            JsonIndexes.configure(config);
            QueryBounds.configure(config);
            MEMBERS.add(Hazelcast.newHazelcastInstance(config));
        }
        var random = new Random(14);
        var rows = new HashMap<String, HazelcastJsonValue>();
        for (int id = 0; id < ROWS; id++) {
            var item = new Item(
                    id,
                    "k" + random.nextInt(20),
                    LARGE.add(BigDecimal.valueOf(random.nextInt(100), 2)),
                    START.plusMillis(250L * random.nextInt(400)),
                    id % 9 == 0 ? null : random.nextInt(50) - 25,
                    random.nextInt(100) / 10.0);
            ITEMS.add(item);
            rows.put("i" + id, new HazelcastJsonValue(new String(new Binding().json(item), UTF_8)));
        }
        List<RowIndex> indexes = RowIndex.allOf(
                "indexed",
                Item.class,
                List.of(
                        List.of("kind", "price"),
                        List.of("price"),
                        List.of("seen"),
                        List.of("stock"),
                        List.of("weight")));
        MEMBERS.get(0).getMap("bare").setAll(rows);
        MEMBERS.get(0).getMap("indexed").setAll(rows);
        MEMBERS.forEach(member -> indexes.forEach(new JsonIndexes(member, "indexed")::build));
        IntStream.range(0, FEW).forEach(id -> MEMBERS.get(0).getMap("few").set("i" + id, rows.get("i" + id)));
        List.of("bare", "indexed", "few")
                .forEach(name -> new Mappings(MEMBERS.get(0).getSql()).expose(name, name, Item.class, List::of));
    }

    @AfterAll
    static void stop() {
        MEMBERS.forEach(member -> member.getLifecycleService().terminate());
    }

    private static SqlTable run(String query, int limit, Object... parameters) {
        return new SelectRunner(MEMBERS.get(0).getSql())
                .run(
                        SelectGuard.check(
                                query, Arrays.asList(parameters), Set.of("bare", "indexed", "few"), view -> true),
                        limit);
    }

    private static List<Object> column(String query, Object... parameters) {
        return run(query, SelectRunner.MAX_ROWS, parameters).rows().stream()
                .map(row -> row.get(0))
                .toList();
    }

    private static void assertIndexAgrees(String query, Object... parameters) {
        try (SqlResult plan = MEMBERS.get(0).getSql().execute("EXPLAIN " + query.formatted("indexed"), parameters)) {
            assertThat(plan.stream().map(row -> row.<String>getObject(0)).toList())
                    .as(query)
                    .anyMatch(step -> step.contains("IndexScan"));
        }
        Comparator<Object> order =
                query.contains("ORDER BY") ? Comparator.comparingInt(any -> 0) : Comparator.comparing(String::valueOf);
        assertThat(column(query.formatted("indexed"), parameters).stream()
                        .sorted(order)
                        .toList())
                .as(query)
                .isNotEmpty()
                .isEqualTo(column(query.formatted("bare"), parameters).stream()
                        .sorted(order)
                        .toList());
    }

    @Test
    void anIndexGivesWhatAScanGives() {
        for (String condition : List.of(
                "kind = 'k3'",
                "kind IN ('k1', 'k19')",
                "kind > 'k8'",
                "kind = 'k3' AND price >= 99999999999999999999.50",
                "price = 99999999999999999999.1",
                "price < 99999999999999999999.02 OR price > 99999999999999999999.97",
                "stock IS NULL",
                "stock < -23",
                "stock BETWEEN -1 AND 1 AND MOD(id, 2) = 0",
                "stock > 22.5",
                "weight = 0.3",
                "weight <= 0.2",
                "seen > CAST('2026-03-01T01:01:38.5+01:00' AS TIMESTAMP WITH TIME ZONE)")) {
            assertIndexAgrees("SELECT id FROM %s WHERE " + condition);
        }
        assertIndexAgrees("SELECT id FROM %s WHERE kind = ? AND price < ?", "k3", LARGE.add(new BigDecimal("0.3")));
        assertIndexAgrees("SELECT id FROM %s WHERE seen <= ?", START.plusMillis(500));
        assertThat(column("SELECT id FROM indexed WHERE stock = ?", (Object) null))
                .isEmpty();
    }

    @Test
    void anIndexOrdersAsASortDoes() {
        assertIndexAgrees("SELECT price FROM %s ORDER BY price DESC LIMIT 100");
        assertIndexAgrees("SELECT seen FROM %s ORDER BY seen LIMIT 50 OFFSET 20");
        assertIndexAgrees("SELECT stock FROM %s ORDER BY stock");
        assertIndexAgrees("SELECT stock FROM %s ORDER BY stock DESC");
        assertIndexAgrees("SELECT stock FROM %s WHERE stock IN (3, -3, 7) ORDER BY stock DESC");
        assertIndexAgrees("SELECT price FROM %s WHERE kind = 'k3' ORDER BY price DESC LIMIT 10");
    }

    @Test
    void sortThatKeepsOnlyItsFirstRowsLosesNone() {
        assertThat(column("SELECT id FROM bare ORDER BY id DESC LIMIT 2 OFFSET ?", 10))
                .containsExactly(ROWS - 11, ROWS - 12);
        assertThat(column("SELECT id FROM (SELECT id FROM bare ORDER BY id) WHERE id >= 5998 LIMIT 2"))
                .containsExactlyInAnyOrder(5998, 5999);
        SqlTable cut = run("SELECT id FROM bare ORDER BY id -- all", 2);
        assertThat(cut.rows()).containsExactly(List.of(0), List.of(1));
        assertThat(cut.truncated()).isTrue();
    }

    private static long pairs(BiPredicate<Item, Item> on, boolean outer) {
        return ITEMS.stream()
                .limit(FEW)
                .mapToLong(left -> Math.max(
                        outer ? 1 : 0,
                        ITEMS.stream().filter(right -> on.test(left, right)).count()))
                .sum();
    }

    @Test
    void joinsFindThePairsThatNestedLoopsDo() {
        Map<String, BiPredicate<Item, Item>> conditions = Map.of(
                "a.stock = b.stock", (a, b) -> a.stock != null && a.stock.equals(b.stock),
                "a.price = b.price AND a.kind = b.kind AND b.id > 3000",
                        (a, b) -> a.price.compareTo(b.price) == 0 && a.kind.equals(b.kind) && b.id > 3000,
                "a.seen = b.seen AND a.weight < b.weight", (a, b) -> a.seen.equals(b.seen) && a.weight < b.weight,
                "a.id = b.weight", (a, b) -> a.id == b.weight,
                "a.id > b.id + 20", (a, b) -> a.id > b.id + 20,
                "b.__key = 'i' || CAST(a.stock AS VARCHAR)", (a, b) -> a.stock != null && a.stock == b.id);
        conditions.forEach((sql, on) -> {
            String query = "SELECT COUNT(*) FROM few a %s JOIN indexed b ON " + sql;
            assertThat(column(query.formatted("INNER"))).as(sql).containsExactly(pairs(on, false));
            assertThat(column(query.formatted("LEFT"))).as(sql).containsExactly(pairs(on, true));
        });
        assertThat(column("SELECT COUNT(*) FROM few a WHERE NOT EXISTS (SELECT 1 FROM bare b WHERE b.stock = a.id)"))
                .containsExactly(15L);
    }

    @Test
    void queryThatWouldFillTheHeapIsRefusedAndGivesItsMemoryBack() {

        String query =
                "SELECT COUNT(*) FROM (SELECT DISTINCT ? || CAST(a.id AS VARCHAR) || b.__key FROM bare a, bare b)";

        for (int width : List.of(2_000, 200_000)) {
            assertThatThrownBy(() -> column(query, "x".repeat(width)))
                    .isInstanceOf(Refused.class)
                    .hasMessageContaining("hold");
        }
        await().ignoreException(Refused.class)
                .untilAsserted(
                        () -> assertThat(column("SELECT DISTINCT id FROM bare")).hasSize(ROWS));
    }

    @Test
    void interruptEndsACrossJoinOnEveryMember() throws InterruptedException {
        var caller = new Thread(() -> assertThatThrownBy(() -> column("SELECT COUNT(*) FROM bare a, bare b, bare c"))
                .isInstanceOf(Refused.class));
        caller.start();
        await().until(SelectRunnerTest::isQueryRunning);

        caller.interrupt();
        caller.join();
        await().until(() -> !isQueryRunning());
    }

    private static boolean isQueryRunning() {
        return !MEMBERS.get(1).getJet().getJobs().isEmpty();
    }
}
