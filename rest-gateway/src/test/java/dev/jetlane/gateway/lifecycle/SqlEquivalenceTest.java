package dev.jetlane.gateway.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.gateway.JsonApi;
import dev.jetlane.gateway.LocalStack;
import dev.jetlane.gateway.TopicClient;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** After any inserts, changes and deletes, a fan-out, a join and a regrouping equal the same queries in H2. */
@ExtendWith(LocalStack.Shared.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SqlEquivalenceTest {
    private static final int ROUNDS = 3;
    private static final int ORDERS = 30;
    private static final int CUSTOMERS = 8;
    private static final List<String> COUNTRIES = List.of("de", "fr", "it", "a/b");
    private static final String SCHEMA = """
            create table customers (id varchar primary key, country varchar);
            create table orders (id varchar primary key, customer varchar);
            create table items (id varchar references orders on delete cascade, place int, units int);
            create view lines as select orders.id, place, customer, units
                from orders join items on orders.id = items.id;
            create view located as select lines.id, place, coalesce(country, 'unknown') country, units
                from lines left join customers on customer = customers.id;
            create view totals as select country, count(*) lines, sum(units) units
                from located where units > 1 group by country
            """;

    private final JsonApi api;
    private final Deployed deployed;
    private final KafkaProducer<String, String> producer;
    private final Connection database = DriverManager.getConnection("jdbc:h2:mem:;DATABASE_TO_LOWER=TRUE");

    SqlEquivalenceTest(LocalStack stack) throws SQLException {
        api = new JsonApi(stack);
        deployed = new Deployed(stack);
        producer = new TopicClient(stack).producer(Map.of("linger.ms", 0));
    }

    @BeforeAll
    void deploy() throws SQLException {
        update(SCHEMA);
        deployed.deploy(ChainApps.Chain.class, Map.of("name", "same"), "");
    }

    @AfterAll
    void undeploy() throws SQLException {
        producer.close();
        database.close();
        deployed.close();
    }

    /** Each seed goes on from the rows that the one before has left. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void everyViewEqualsItsQuery(long seed) throws SQLException {
        var random = new Random(seed);
        for (int round = 0; round < ROUNDS; round++) {
            var positions = new ArrayList<String>();
            // No view is waited for between these, so that changes overtake each other on their way.
            for (int burst = 0; burst < 3; burst++) {
                positions.add(changeOrders(random));
                positions.add(changeCustomers(random));
            }
            // The end of the chain comes first, so that its wait alone must cover the whole chain.
            for (String view : List.of("totals", "located", "lines", "customers")) {
                assertThat(api.rowsAfter("same_" + view, String.join(",", positions)))
                        .as("%s, with seed %d in round %d", view, seed, round)
                        .map(SqlEquivalenceTest::fields)
                        .containsExactlyInAnyOrderElementsOf(select(view));
            }
        }
    }

    private String changeOrders(Random random) throws SQLException {
        var events = new String[1 + random.nextInt(ORDERS)];
        for (int i = 0; i < events.length; i++) {
            String id = "o/" + random.nextInt(ORDERS);
            String customer = random.nextInt(10) == 0 ? null : "c" + random.nextInt(CUSTOMERS);
            List<Integer> units = random.ints(random.nextInt(ChainApps.MOST_ITEMS + 1), 1, 6)
                    .boxed()
                    .toList();
            update("delete from orders where id = ?", id);
            if (!units.isEmpty()) {
                update("insert into orders values (?, ?)", id, customer);
            }
            for (int place = 0; place < units.size(); place++) {
                update("insert into items values (?, ?, ?)", id, place, units.get(place));
            }
            events[i] = "{'id':'%s','customer':%s,'units':%s}"
                    .formatted(id, customer == null ? "null" : "'" + customer + "'", units);
        }
        return api.publish("same-orders?key=id", events);
    }

    /** Deletions come first, from a producer, and are covered by the position of the change after them. */
    private String changeCustomers(Random random) throws SQLException {
        for (int deletions = random.nextInt(3); deletions > 0; deletions--) {
            String id = "c" + random.nextInt(CUSTOMERS);
            update("delete from customers where id = ?", id);
            TopicClient.send(producer, new ProducerRecord<>("same-customers", id, null));
        }
        var events = new String[1 + random.nextInt(3)];
        for (int i = 0; i < events.length; i++) {
            String id = "c" + random.nextInt(CUSTOMERS);
            String country = COUNTRIES.get(random.nextInt(COUNTRIES.size()));
            update("merge into customers values (?, ?)", id, country);
            events[i] = "{'id':'%s','country':'%s'}".formatted(id, country);
        }
        return api.publish("same-customers?key=id", events);
    }

    private void update(String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = database.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
            statement.execute();
        }
    }

    /** Each row's columns that are not null, as text. */
    private List<Map<String, String>> select(String view) throws SQLException {
        var rows = new ArrayList<Map<String, String>>();
        try (PreparedStatement query = database.prepareStatement("select * from " + view);
                ResultSet result = query.executeQuery()) {
            while (result.next()) {
                var row = new TreeMap<String, String>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    if (result.getString(column) != null) {
                        row.put(result.getMetaData().getColumnLabel(column), result.getString(column));
                    }
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static Map<String, String> fields(JsonNode row) {
        var fields = new TreeMap<String, String>();
        row.propertyStream()
                .filter(field -> !field.getValue().isNull())
                .forEach(field -> fields.put(field.getKey(), field.getValue().asString()));
        return fields;
    }
}
