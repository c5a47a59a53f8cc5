package dev.jetlane.loadtest.outside;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.binding.Frame;
import dev.jetlane.loadtest.stack.AppJar;
import dev.jetlane.loadtest.stack.Http;
import dev.jetlane.loadtest.stack.HttpReply;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.RegistryServer;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Confluent's serializers and a real registry, against two members. */
@EnabledIfSystemProperty(
        named = "outside",
        matches = "true",
        disabledReason = "Needs loadtest/outside/install; run with -Poutside")
class SchemaRegistryIT {
    private static final String APPLICATION = """
            public class Sales implements Application {
                public record Sale(String shop, long units, Instant at, String note) {}
                public record Total(long units, String note) {}
                static class Sum { long units; String note; }
                public void declare(Deployment deployment) {
                    deployment.view(View.named("totals", Total.class)).changesTo("total_rows")
                            .state(Sum::new, sum -> new Total(sum.units, sum.note))
                            .on(Events.from("sales", Sale.class).keyedBy(Sale::shop), (sum, sale, context) -> {
                                sum.units += sale.units();
                                sum.note = sale.note();
                                context.emit("seen", sale.shop(), Map.of("units", sale.units()));
                            });
                }
            }""";
    private static final String PIPELINE = """
            package app;
            import com.hazelcast.jet.pipeline.*;
            import dev.jetlane.jet.*;
            public class Copy implements JetPipeline {
                public record Units(long units) {}
                public String name() { return "copy"; }
                public Pipeline build(PipelineContext context) {
                    Pipeline pipeline = Pipeline.create();
                    pipeline.readFrom(context.source("sales", Units.class)).withoutTimestamps()
                            .filter(sale -> sale.units() < 1000).writeTo(context.sink("copies"));
                    return pipeline;
                }
            }""";
    private static final String SALE = """
            {'type':'record','name':'Sale','fields':[{'name':'shop','type':'string'},{'name':'units','type':'%s'},
             {'name':'at','type':{'type':'long','logicalType':'timestamp-millis'}}%s]}""";
    private static final String UNITS = "{'type':'record','name':'%s','fields':[{'name':'units','type':'%s'}%s]}";
    private static final String NOTE = ",{'name':'note','type':['null','string'],'default':null}";
    private static final String AT = "2024-01-01T00:00:00Z";

    private static final RegistryServer REGISTRY = new RegistryServer();
    private static Stack stack;
    private static Node server;
    private static Http http;
    private static OutsideProducer producer;

    @BeforeAll
    static void start() {
        stack = Stack.named("schema-registry")
                .members(2)
                .quickJvms()
                .env("JETLANE_SCHEMA_REGISTRY", REGISTRY.url())
                .start();
        server = REGISTRY.start(stack);
        http = stack.http();
        producer = new OutsideProducer(stack, REGISTRY);
    }

    @AfterAll
    static void stop() {
        stack.close();
    }

    private static JsonNode json(String text) {
        return JsonMapper.shared().readTree(text.replace('\'', '"'));
    }

    private static void awaitJson(String path, String expected) {
        Wait.until(path + " to be " + expected, Duration.ofMinutes(1), () -> {
            HttpReply reply = http.get(path);
            if (!reply.json().equals(json(expected))) {
                throw new IllegalStateException(reply.toString());
            }
            return true;
        });
    }

    private static List<byte[]> sales(String schema, int units, String more) {
        return producer.serialize(
                "sales-value",
                "AVRO",
                schema,
                "'values':[%s]"
                        .formatted(String.join(
                                ",",
                                Collections.nCopies(
                                        10, "{'shop':'a','units':%d,'at':1704067200000%s}".formatted(units, more)))));
    }

    private static List<JsonNode> values(String topic) {
        return http.get("/api/topics/%s/records?max=1000".formatted(topic))
                .expect(200)
                .json()
                .path("records")
                .valueStream()
                .map(record -> record.path("value"))
                .toList();
    }

    @Test
    void readersFollowTwoSchemaChangesAndWaitOutAnOutage() {
        int seen = REGISTRY.registerAvro(
                "seen-value", UNITS.formatted("Seen", "int", "").replace('\'', '"'));
        int rows = REGISTRY.registerAvro(
                "total_rows-value", UNITS.formatted("Total", "long", NOTE).replace('\'', '"'));
        int copies = REGISTRY.registerAvro(
                "copies-value", UNITS.formatted("Copy", "long", "").replace('\'', '"'));
        stack.kafka().createTopic("sales", 1);
        stack.deploy(AppJar.compile(stack.directory(), "sales", APPLICATION, PIPELINE));
        http.put("/api/topics/sales/subscriptions/audit", "{}").expectSuccess();

        producer.send("sales", null, sales(SALE.formatted("int", ""), 1, ""));
        awaitJson("/api/views/totals/a", "{'units':10,'note':null}");
        producer.send("sales", null, sales(SALE.formatted("int", NOTE), 2, ",'note':'second'"));
        awaitJson("/api/views/totals/a", "{'units':30,'note':'second'}");

        String third = SALE.formatted("long", NOTE + ",{'name':'till','type':'int','default':0}");
        List<byte[]> unseen = sales(third, 3, ",'note':'third','till':1");
        server.freeze();
        producer.send("sales", null, unseen);
        for (String reader : List.of("/views/totals/problem", "/pipelines/copy/problem")) {
            Wait.until(reader, () -> stack.status().at(reader).asString("").contains("schema registry"));
        }
        Wait.until(
                "the subscription to say why it waits",
                () -> http.get("/api/topics/sales/subscriptions/audit").text().contains("schema registry"));
        assertThat(http.post("/api/topics/sales", "{}").expect(503).text()).contains("schema registry");
        awaitJson("/api/views/totals/a", "{'units':30,'note':'second'}");
        server.wake();

        awaitJson("/api/views/totals/a", "{'units':60,'note':'third'}");
        awaitJson("/api/dead-letters/totals", "[]");
        awaitJson("/api/dead-letters/copy", "[]");
        Wait.until("every copy", () -> stack.kafka().read("copies").size() == 30);
        Map.of("seen", seen, "total_rows", rows, "copies", copies)
                .forEach((topic, id) -> assertThat(stack.kafka().read(topic))
                        .isNotEmpty()
                        .allMatch(record -> Frame.id(record.value()) == id));
        assertThat(values("seen").stream()
                        .mapToInt(value -> value.path("units").asInt())
                        .sum())
                .isEqualTo(60);
        assertThat(values("total_rows")).endsWith(json("{'units':60,'note':'third'}"));
        assertThat(http.post("/api/topics/sales/subscriptions/audit/receive?consumer=c&max=100&wait=5", "")
                        .expect(200)
                        .text())
                .contains("\"note\":\"third\"", AT);

        whatDoesNotFitIsRefusedOrADeadLetter(third);
    }

    private static void whatDoesNotFitIsRefusedOrADeadLetter(String schema) {
        assertThat(http.post("/api/topics/sales", "{\"shop\":\"a\"}")
                        .expect(400)
                        .text())
                .contains("'units' is missing");
        http.post(
                        "/api/topics/sales",
                        json("{'shop':'b','units':3000000000,'at':'%s'}".formatted(AT))
                                .toString())
                .expect(200);
        producer.send("sales", null, List.of(Frame.around(9999, new byte[] {2})));
        producer.send("sales", null, sales(schema, 4, ",'note':null,'till':1"));

        awaitJson("/api/views/totals/a", "{'units':100,'note':null}");
        Wait.until(
                "two dead letters",
                () -> http.get("/api/dead-letters/totals").json().size() == 2);
        assertThat(http.get("/api/dead-letters/totals").text())
                .contains("seen-value", "\\\"units\\\":3000000000", "id 9999");
        http.get("/api/views/totals/b").expect(404);
        assertThat(stack.cli("consume", "sales", "--from", "earliest", "--max", "1")
                        .succeeded())
                .contains(AT);

        stack.cli("erase", "totals", "b").succeeded();
        Wait.until(
                "the letter of the erased key to go",
                () -> !http.get("/api/dead-letters/totals").text().contains("3000000000"));
    }

    @Test
    void everyFormatGivesTheRowThatJsonGives() {
        stack.kafka().createTopic("mixed", 1);
        stack.cli("views", "create", "mixed", "--topic", "mixed", "--key", "shop")
                .succeeded();
        String value = "{'shop':'%s','units':0,'at':%s}";
        String text = "'" + AT + "'";
        producer.send(
                "mixed",
                null,
                List.of(json(value.formatted("json", text)).toString().getBytes(UTF_8)));
        producer.send(
                "mixed",
                null,
                producer.serialize(
                        "a-value",
                        "AVRO",
                        SALE.formatted("long", ""),
                        "'values':[%s]".formatted(value.formatted("avro", 1704067200000L))));
        producer.send(
                "mixed",
                null,
                producer.serialize(
                        "j-value",
                        "JSON",
                        "{'$schema':'http://json-schema.org/draft-07/schema#','type':'object'}",
                        "'values':[%s]".formatted(value.formatted("schema", text))));
        producer.send("mixed", null, producer.serialize("p-value", "PROTOBUF", """
                syntax = 'proto3'; import 'google/protobuf/timestamp.proto';
                message Sale { string shop = 1; int64 units = 2; google.protobuf.Timestamp at = 3; }""", """
                'descriptor':{'name':'s.proto','syntax':'proto3','dependency':['google/protobuf/timestamp.proto'],'messageType':[{'name':'Sale','field':[
                  {'name':'shop','number':1,'type':9},{'name':'units','number':2,'type':3},
                  {'name':'at','number':3,'type':11,'typeName':'.google.protobuf.Timestamp'}]}]},
                'values':[%s]""".formatted(
                        value.formatted("protobuf", text))));

        for (String shop : List.of("json", "avro", "schema", "protobuf")) {
            awaitJson("/api/views/mixed/" + shop, value.formatted(shop, text));
        }

        byte[] key = producer.serialize(
                        "mixed-key",
                        "AVRO",
                        "{'type':'record','name':'K','fields':[{'name':'shop','type':'string'}]}",
                        "'values':[{'shop':'avro'}]")
                .get(0);
        producer.send("mixed", key, Collections.singletonList(null));
        Wait.until(
                "a deletion under an Avro key",
                () -> http.get("/api/views/mixed/avro").status() == 404);
    }
}
