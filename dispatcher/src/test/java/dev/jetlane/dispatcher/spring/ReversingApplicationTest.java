package dev.jetlane.dispatcher.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import dev.jetlane.dispatcher.PlainPipelines;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;

/** A Spring Boot application with plain pipelines, an embedded member and no broker. */
@Timeout(120)
class ReversingApplicationTest {
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final Duration LONG = Duration.ofSeconds(60);

    private static ConfigurableApplicationContext embedded;
    private static HazelcastInstance hazelcast;

    @SpringBootConfiguration
    @EnableAutoConfiguration
    @RestController
    static class Reverser {
        private final PipelineDispatcherFactory factory;

        Reverser(PipelineDispatcherFactory factory) {
            this.factory = factory;
        }

        @GetMapping("/{service}")
        DeferredResult<String> call(@PathVariable String service, @RequestParam String input) {
            return factory.<String, String>dispatcherFor(service).send(input);
        }
    }

    @BeforeAll
    static void start() {
        embedded = application("embed_hazelcast=true", "port=0", "request_timeout_ms=60000");
        hazelcast = embedded.getBean(PipelineDispatcherFactory.class).getEmbeddedHazelcastInstance();
        hazelcast.getJet().newJob(PlainPipelines.reversing("single_request", "single_response", ""));
    }

    @AfterAll
    static void stop() {
        embedded.close();
    }

    @Test
    void twoVersionsShareTrafficByTheWeightsInRouterConfig() {
        IMap<String, String> routes = hazelcast.getMap(PipelineDispatcherFactory.ROUTER_CONFIG_MAP);
        routes.put("reverse", "{\"v1\": 1, \"v2\": 0}");
        hazelcast.getJet().newJob(PlainPipelines.reversing("reverse_v1_request", "reverse_response", " v1"));
        hazelcast.getJet().newJob(PlainPipelines.reversing("reverse_v2_request", "reverse_response", " v2"));
        assertThat(answers()).containsOnly("cba v1");

        routes.put("reverse", "{\"v1\": 0.5, \"v2\": 0.5}");
        await().atMost(LONG).untilAsserted(() -> assertThat(answers()).containsOnly("cba v1", "cba v2"));

        routes.put("reverse", "{\"v1\": 0, \"v2\": 1}");
        await().atMost(LONG).untilAsserted(() -> assertThat(answers()).containsOnly("cba v2"));

        routes.put("reverse", "{\"v1\": -1}");
        await().during(Duration.ofMillis(300))
                .atMost(LONG)
                .untilAsserted(() -> assertThat(answers()).containsOnly("cba v2"));
    }

    @Test
    void serviceWithNoRouteReadsItsPlainRequestMap() {
        assertThat(get(embedded, "/single?input=stressed").body()).isEqualTo("desserts");
    }

    @Test
    void clientFromAHazelcastFileIsAnsweredAndKeepsItsTimeout(@TempDir Path folder) throws IOException {
        int port = hazelcast.getCluster().getLocalMember().getAddress().getPort();
        Path file = Files.writeString(folder.resolve("client.yaml"), """
                hazelcast-client:
                  cluster-name: jetlane
                  network:
                    cluster-members: ["127.0.0.1:%d"]
                """.formatted(port));
        try (var client = application("hazelcast_config_file=" + file, "request_timeout_ms=500")) {
            await().atMost(LONG)
                    .until(() -> get(client, "/single?input=abc").body().equals("cba"));
            await().atMost(LONG).until(() -> get(client, "/nobody?input=abc").statusCode() == 504);
        }
    }

    private static List<String> answers() {
        return Stream.generate(() -> get(embedded, "/reverse?input=abc").body())
                .limit(20)
                .toList();
    }

    private static ConfigurableApplicationContext application(String... settings) {
        Stream<String> dispatcher = Stream.of(settings).map(setting -> "--hazelcast.pipeline.dispatcher." + setting);
        Stream<String> server =
                Stream.of("--server.address=127.0.0.1", "--server.port=0", "--spring.main.banner-mode=off");
        return SpringApplication.run(
                Reverser.class, Stream.concat(server, dispatcher).toArray(String[]::new));
    }

    private static HttpResponse<String> get(ConfigurableApplicationContext application, String path) {
        URI uri =
                URI.create("http://127.0.0.1:" + application.getEnvironment().getProperty("local.server.port") + path);
        return HTTP.sendAsync(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }
}
