package dev.jetlane.loadtest.secured;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jetlane.broker.FreePorts;
import dev.jetlane.loadtest.stack.Command;
import dev.jetlane.loadtest.stack.Http;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/**
 * Two installations on one secured broker, each with only the documented ACLs. Staging runs as separate roles and signs
 * in with SCRAM; production runs as {@code up} and signs in with PLAIN.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("long")
class SecuredBrokerIT {
    private static final List<String> USERS_TOPICS = List.of(
            "machine_profiles",
            "machine_events",
            "beer-stocks-topic",
            "delivery-orders-topic",
            "streamingTopic1",
            "streamingTopic2",
            "parcels");
    private static final String SCRAM_PASSWORD = UUID.randomUUID().toString();
    private static final String PLAIN_PASSWORD = UUID.randomUUID().toString();
    private static final int LAST = Integer.MAX_VALUE;

    @TempDir
    static Path folder;

    private static Certificate certificate;
    private static SecuredBroker broker;
    private static Stack staging;
    private static Stack production;
    private static String stagingMember;

    @BeforeAll
    static void start() throws Exception {
        certificate = Certificate.make(folder);
        broker = new SecuredBroker(folder, certificate, "production", PLAIN_PASSWORD);
        broker.addScramUser("staging", SCRAM_PASSWORD);
        staging = installation("staging", "SCRAM-SHA-256", SCRAM_PASSWORD);
        production = installation("production", "PLAIN", PLAIN_PASSWORD);

        String memberPort = String.valueOf(FreePorts.take());
        stagingMember = "127.0.0.1:" + memberPort;
        Node member = staging.startCli("member", "--cluster-port", memberPort);
        Node gateway = staging.startCli(
                "gateway",
                "--cluster",
                stagingMember,
                "--port",
                "" + URI.create(staging.http().url()).getPort());
        Node up = production.startUp();
        member.awaitLog("^Member is ready");
        gateway.awaitLog("^Gateway is ready");
        up.awaitLog("^Jetlane is ready");
        staging.deployModules("telemetry-pipeline", "status-service-v1", "quotes-pipeline");
        production.deployModules("telemetry-pipeline", "status-service-v2");
        staging.cli("simulate", "--machines", "3", "--duration", "1s").succeeded();
    }

    private static Stack installation(String name, String mechanism, String password) throws Exception {
        broker.allow(DocumentedAcls.of(name, name, USERS_TOPICS));
        Path properties = Files.writeString(
                folder.resolve(name + ".properties"), broker.clientProperties(mechanism, name, password));
        return Stack.named("secured-" + name)
                .env("JETLANE_KAFKA_CONFIG", properties.toString())
                .env("JETLANE_NAMESPACE", name)
                .env("JETLANE_LOG", "debug")
                .quickJvms()
                .build();
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable started : Arrays.asList(staging, production, broker)) {
            if (started != null) {
                started.close();
            }
        }
    }

    @Test
    void eachNamespaceServesTheSharedTopicWithItsOwnVersions() {
        staging.awaitCaughtUp("machine_status_summary");
        production.awaitCaughtUp("machine_status_summary");
        production.awaitCaughtUp("machine_profiles");

        assertThat(staging.http()
                        .get("/machinestatus/M-00003")
                        .expect(200)
                        .json()
                        .has("status"))
                .isFalse();
        assertThat(production
                        .http()
                        .get("/machinestatus/M-00003")
                        .expect(200)
                        .json()
                        .path("status")
                        .asString())
                .isEqualTo("red");
        assertThat(staging.http()
                        .get("/api/routes")
                        .json()
                        .path("machinestatus")
                        .propertyNames())
                .containsExactly("v1");
        assertThat(production
                        .http()
                        .get("/api/routes")
                        .json()
                        .path("machinestatus")
                        .propertyNames())
                .containsExactly("v2");
        assertThat(production.status().path("views").propertyNames()).doesNotContain("quotes");
        production.http().post("/api/topics/_staging.control", "{}").expect(403);
    }

    @Test
    void aWindowPublishesItsResults() {
        Wait.until(
                "a window's result",
                () -> !broker.kafka().read("streamingTopic2").isEmpty());

        assertThat(new String(broker.kafka().read("streamingTopic2").get(0).value(), UTF_8))
                .isUpperCase();
    }

    @Test
    void deadLettersAreKeptAndReplayed() {
        production
                .http()
                .post("/api/topics/machine_events", "{\"serialNum\": \"no temperature\"}")
                .expect(200);
        String letters = "/api/dead-letters/machine_status_summary";
        Wait.until(
                "the dead letter", () -> production.http().get(letters).json().size() == 1);

        assertThat(production
                        .http()
                        .post(letters + "/replay", "")
                        .expect(200)
                        .json()
                        .path("replayed")
                        .asInt())
                .isOne();
    }

    @Test
    void subscriptionsOfOneNameEachGetEveryRecord() {
        String topic = "/api/topics/parcels";
        staging.http().put(topic, "{\"partitions\": 1}").expect(201);
        staging.http().put(topic, "{\"partitions\": 2, \"retention\": \"P1D\"}").expect(200);
        for (int attempt = 0; attempt < 2; attempt++) {
            staging.http()
                    .withHeader("Idempotency-Key", "once")
                    .post(topic + "?key=id", "{\"id\": \"P-1\"}")
                    .expect(200);
        }
        for (Stack stack : List.of(staging, production)) {
            Http http = stack.http();
            String subscription = topic + "/subscriptions/delivery";
            assertThat(http.get("/api/topics").expect(200).text()).contains("parcels");
            http.put(subscription, "{\"mode\": \"shared\", \"from\": \"earliest\"}")
                    .expect(201);
            JsonNode messages = Wait.forValue(
                    "a message",
                    Wait.PATIENCE,
                    () -> Optional.of(http.post(subscription + "/receive?consumer=a&wait=5", "")
                                    .expect(200)
                                    .json())
                            .filter(received -> !received.isEmpty()));
            assertThat(messages)
                    .singleElement()
                    .returns("P-1", message -> message.path("key").asString());
            http.post(subscription + "/ack", "{\"ids\": [%s]}".formatted(messages.at("/0/id")))
                    .expect(200);
            http.delete(subscription).expect(204);
        }
    }

    @Test
    void anUndeployedViewLeavesNoTopicBehind() {
        Supplier<Boolean> hasTopics =
                () -> broker.kafka().topics().stream().anyMatch(name -> name.startsWith("_production.view.brief."));
        production
                .http()
                .put("/api/views/brief", "{\"topic\": \"machine_profiles\", \"key\": \"serialNum\"}")
                .expectSuccess();
        production.awaitCaughtUp("brief");
        assertThat(hasTopics.get()).isTrue();

        production.http().delete("/api/deployments/brief/v1").expect(204);
        Wait.until("the view's topics to go", () -> !hasTopics.get());
    }

    @Test
    void theGatewayServesTls() throws Exception {
        int port = FreePorts.take();
        Node gateway = staging.startCli(
                "gateway",
                "--cluster",
                stagingMember,
                "--port",
                "" + port,
                "--tls-cert",
                certificate.pem().toString(),
                "--tls-key",
                certificate.privateKeyPem().toString());
        gateway.awaitLog("^Gateway is ready");
        HttpClient client =
                HttpClient.newBuilder().sslContext(certificate.trusted()).build();
        String address = "://127.0.0.1:" + port + "/machinestatus/M-00001";

        var answer = client.send(
                HttpRequest.newBuilder(URI.create("https" + address)).build(), HttpResponse.BodyHandlers.ofString());

        assertThat(answer.body()).contains("\"serialNum\":\"M-00001\"");
        assertThatThrownBy(() -> new Http("http" + address).get("").expect(200)).isNotNull();
        gateway.stop();
    }

    @Test
    void aWrongPasswordEndsTheRoleWithTheCause() throws IOException {
        Path wrong = Files.writeString(
                folder.resolve("wrong.properties"),
                broker.clientProperties("SCRAM-SHA-256", "staging", PLAIN_PASSWORD));

        Command.Result result =
                staging.cli("member", "--cluster-port", "" + FreePorts.take(), "--kafka-config", wrong.toString());

        assertThat(result.exit()).isNotZero();
        assertThat(result.err()).containsIgnoringCase("invalid credentials").doesNotContain(PLAIN_PASSWORD);
    }

    @Test
    @Order(LAST)
    void everyTopicThatJetlaneMadeHasThreeReplicas() throws Exception {
        var topics = broker.kafka()
                .admin()
                .describeTopics(broker.kafka().topics())
                .allTopicNames()
                .get();

        assertThat(topics.keySet())
                .anyMatch(name -> name.startsWith("_staging."))
                .contains("machine_events");
        assertThat(topics.values())
                .flatMap(TopicDescription::partitions)
                .allMatch(partition -> partition.replicas().size() == SecuredBroker.NODES);
    }

    @Test
    @Order(LAST)
    void theDocumentedAclsSufficed() {
        assertThat(broker.denials()).isEmpty();
    }

    @Test
    @Order(LAST)
    void noSecretIsInALogAReplyOrARecord() throws IOException {
        var secrets = new ArrayList<>(List.of(SCRAM_PASSWORD, PLAIN_PASSWORD));
        var places = new TreeMap<String, String>();
        for (Stack stack : List.of(staging, production)) {
            secrets.addAll(List.of(stack.secret(), stack.token(), stack.dataToken()));
            for (String path : List.of("/api/status", "/api/deployments", "/actuator/health", "/actuator/prometheus")) {
                places.put(
                        stack.http().url() + path,
                        stack.http().get(path).expect(200).text());
            }
            try (Stream<Path> files = Files.list(stack.directory())) {
                for (Path log :
                        files.filter(file -> file.toString().endsWith(".log")).toList()) {
                    places.put(log.toString(), Files.readString(log));
                }
            }
        }
        for (String topic : broker.kafka().topics()) {
            places.put(
                    topic,
                    broker.kafka().read(topic).stream()
                            .map(SecuredBrokerIT::text)
                            .collect(Collectors.joining()));
        }

        assertThat(places.keySet())
                .anyMatch(place -> place.endsWith(".log"))
                .anyMatch(place -> place.startsWith("_production."));
        assertThat(places.keySet())
                .filteredOn(place -> secrets.stream().anyMatch(places.get(place)::contains))
                .isEmpty();
    }

    private static String text(ConsumerRecord<byte[], byte[]> record) {
        return Stream.concat(
                        Stream.of(record.key(), record.value()),
                        Arrays.stream(record.headers().toArray()).map(Header::value))
                .filter(Objects::nonNull)
                .map(bytes -> new String(bytes, UTF_8))
                .collect(Collectors.joining(" "));
    }
}
