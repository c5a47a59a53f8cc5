package dev.jetlane.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.hazelcast.client.HazelcastClient;
import com.hazelcast.config.IndexType;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.map.IMap;
import com.hazelcast.sql.SqlResult;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.plain.PlainView;
import dev.jetlane.internals.SafeHazelcast;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Asks as a plain Hazelcast client does. It is also the contract test of the connector that reads the columns. */
class MappingsTest {
    private static HazelcastInstance member;
    private static HazelcastInstance client;
    private static Mappings mappings;

    record Money(String id, BigDecimal price, BigInteger serial, long count, double share) {}

    record Place(String town) {}

    record Customer(
            @JsonProperty("cust_nm") String name,
            @JsonIgnore String secret,
            Optional<Integer> age,
            Instant seen,
            @JsonFormat(pattern = "dd.MM.yyyy") LocalDate born,
            List<String> tags,
            @JsonUnwrapped(prefix = "home_") Place home) {}

    @BeforeAll
    static void start() {
        member = Hazelcast.newHazelcastInstance(SafeHazelcast.member("mappings", "127.0.0.1", 0, List.of()));
        int port = member.getCluster().getLocalMember().getAddress().getPort();
        client = HazelcastClient.newHazelcastClient(SafeHazelcast.client("mappings", List.of("127.0.0.1:" + port)));
        mappings = new Mappings(member.getSql());
    }

    @AfterAll
    static void stop() {
        client.shutdown();
        member.getLifecycleService().terminate();
    }

    /** Each row goes under its index. A text is JSON with single quotes. */
    private static IMap<String, HazelcastJsonValue> table(String name, Class<?> type, Object... rows) {
        List<byte[]> json = Stream.of(rows)
                .map(row ->
                        row instanceof String text ? text.replace('\'', '"').getBytes(UTF_8) : new Binding().json(row))
                .toList();
        IMap<String, HazelcastJsonValue> map = member.getMap(name + "$v1");
        for (int i = 0; i < rows.length; i++) {
            map.set(String.valueOf(i), new HazelcastJsonValue(new String(json.get(i), UTF_8)));
        }
        mappings.expose(name, map.getName(), type, () -> json);
        return map;
    }

    private static List<String> ask(String query) {
        try (SqlResult result = client.getSql().execute(query)) {
            return result.stream()
                    .map(row -> IntStream.range(0, row.getMetadata().getColumnCount())
                            .mapToObj(column -> String.valueOf(row.<Object>getObject(column)))
                            .collect(Collectors.joining("|")))
                    .toList();
        }
    }

    private static List<String> columnsOf(String table) {
        return ask(
                "SELECT column_name, data_type FROM information_schema.columns WHERE table_name = '%s' ORDER BY ordinal_position"
                        .formatted(table));
    }

    private static IMap<String, HazelcastJsonValue> money(String name) {
        var serial = new BigInteger("12345678901234567890123");
        return table(
                name,
                Money.class,
                new Money("a", new BigDecimal("99999999999999.99"), serial, Long.MAX_VALUE, 0.1),
                new Money("b", new BigDecimal("99999999999999.98"), BigInteger.ONE, Long.MAX_VALUE - 1, Double.NaN));
    }

    @Test
    void everyDigitIsThereInResultsFiltersAndSums() {
        money("money");
        assertThat(ask("SELECT * FROM money ORDER BY price DESC"))
                .containsExactly(
                        "a|99999999999999.99|12345678901234567890123|9223372036854775807|0.1",
                        "b|99999999999999.98|1|9223372036854775806|NaN");
        assertThat(ask("SELECT id FROM money WHERE price = 99999999999999.99")).containsExactly("a");
        assertThat(ask("SELECT id FROM money WHERE serial > 12345678901234567890122"))
                .containsExactly("a");
        assertThat(ask("SELECT id FROM money WHERE \"count\" = 9223372036854775806"))
                .containsExactly("b");
        assertThat(ask("SELECT SUM(price), SUM(serial), SUM(\"count\") FROM money"))
                .containsExactly("199999999999999.97|12345678901234567890124|18446744073709551613");
        assertThat(ask("SELECT a.id, b.serial FROM money a JOIN money b ON a.price = b.price ORDER BY 1"))
                .containsExactly("a|12345678901234567890123", "b|1");
        assertThat(ask("SELECT a.id, b.price FROM money a LEFT JOIN money b ON a.id = b.id ORDER BY 1"))
                .containsExactly("a|99999999999999.99", "b|99999999999999.98");
    }

    @Test
    void indexThatAClientAddsCannotRoundAFilter() {
        money("indexed").addIndex(IndexType.SORTED, "price");
        money("indexed");

        assertThat(ask("SELECT price FROM indexed WHERE price > 99999999999999.98"))
                .containsExactly("99999999999999.99");
    }

    @Test
    void columnsFollowWhatJacksonWrites() {
        Instant seen = Instant.parse("2026-03-01T12:00:00.123456789Z");
        table(
                "customers",
                Customer.class,
                new Customer("Ann", "x", Optional.of(7), seen, LocalDate.of(1990, 2, 1), List.of(), new Place("Rye")));
        assertThat(ask("SELECT cust_nm, age, seen, born, home_town FROM customers WHERE __key = '0'"))
                .containsExactly("Ann|7|2026-03-01T12:00:00.123456789Z|01.02.1990|Rye");
        assertThat(ask("SELECT * FROM customers").get(0)).doesNotContain("{").startsWith("Ann|7|");
        assertThat(ask("SELECT __key, this FROM customers").get(0)).startsWith("0|{");
        assertThat(ask("EXPLAIN SELECT seen FROM customers WHERE __key = '0'"))
                .anyMatch(step -> step.contains("SelectByKey"));
        assertThat(columnsOf("customers")).hasSize(5).contains("age|INTEGER");
        assertThat(Mappings.isSampled(Customer.class)).isTrue();
        assertThat(Mappings.isSampled(Money.class)).isFalse();
    }

    @Test
    void rowsWithNoClassKeepTheirDigitsAndTheirOddNames() {
        table(
                "plain",
                JsonNode.class,
                "{'n':12345678901234567890123,'a.b[0]':1.50,'Price (£)':2,'*':3,'mixed':0.10,'this':1,'':2,'list':[]}",
                "{'n':99999999999999.99,'mixed':{'x':[1.10,'y']}}");
        assertThat(ask("SELECT n, \"a.b[0]\", \"Price (£)\", mixed FROM plain ORDER BY n DESC"))
                .containsExactly(
                        "12345678901234567890123|1.50|2|0.10", "99999999999999.99|null|null|{\"x\":[1.10,\"y\"]}");
        assertThat(ask("SELECT * FROM plain WHERE mixed = '0.10'"))
                .containsExactly("12345678901234567890123|1.50|2|3|0.10");
    }

    record Visit(Instant at, float weight) {}

    @Test
    void timesAndFloatsCanBeJoinedOn() {
        table("visits", Visit.class, new Visit(Instant.parse("2026-03-01T12:00:00Z"), 0.1f));
        assertThat(ask("SELECT COUNT(*) FROM visits a JOIN visits b ON a.\"at\" = b.\"at\" AND a.weight = b.weight"))
                .containsExactly("1");
    }

    @Test
    void queryThatWasAskedBeforeFollowsTheNameToAnotherMap() {
        money("moved");
        assertThat(ask("SELECT COUNT(price) FROM moved")).containsExactly("2");
        mappings.expose("moved", "moved$v2", Money.class, List::of);
        assertThat(ask("SELECT COUNT(price) FROM moved")).containsExactly("0");
    }

    @Test
    void oddNamesCanBeJoinedOn() {
        table("dotted", JsonNode.class, "{'No.':'x'}", "{'No.':'y'}");
        assertThat(ask("SELECT COUNT(*) FROM dotted a JOIN dotted b ON a.\"No.\" = b.\"No.\""))
                .containsExactly("2");
    }

    @Test
    void valueOfAnotherTypeFailsTheQueryUntilItsColumnWidens() {
        table("widening", JsonNode.class, "{'n':1}").set("late", new HazelcastJsonValue("{\"n\":[2]}"));
        assertThatThrownBy(() -> ask("SELECT SUM(n) FROM widening"))
                .hasMessageContaining("The column 'n' is DECIMAL, but a row holds '[2]' there");
        table("widening", JsonNode.class, "{'n':'one'}");
        assertThat(ask("SELECT n FROM widening")).containsExactlyInAnyOrder("one", "[2]");
    }

    @Test
    void columnsStopAtTheLimit() {
        table(
                "wide",
                JsonNode.class,
                IntStream.range(0, 5000).mapToObj("'f%d':1"::formatted).collect(Collectors.joining(",", "{", "}")));
        assertThat(columnsOf("wide")).hasSize(PlainView.MAX_FIELDS);
        assertThat(ask("SELECT f999 FROM wide")).containsExactly("1");
        mappings.hide("wide");
        assertThat(columnsOf("wide")).isEmpty();
    }

    @Test
    void viewWithNoRowsYetCanBeAsked() {
        table("bare", JsonNode.class);
        assertThat(ask("SELECT COUNT(*) FROM bare")).containsExactly("0");
    }
}
