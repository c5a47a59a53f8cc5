package dev.jetlane.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.api.Application;
import dev.jetlane.broker.EmbeddedBroker;
import dev.jetlane.cluster.ClusterMember;
import dev.jetlane.cluster.Installation;
import dev.jetlane.cluster.Platform;
import dev.jetlane.gateway.http.Problems;
import dev.jetlane.state.Broker;
import dev.jetlane.state.Namespace;
import dev.jetlane.state.Secret;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A real broker, member and gateway in this JVM. With {@code @ExtendWith(LocalStack.Shared.class)}, all tests share one. */
public final class LocalStack implements AutoCloseable {
    public static final String TOKEN = "the-admin-token";
    public static final String DATA_TOKEN = "the-data-token";

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final EmbeddedBroker broker;
    private final Installation installation;
    private final int memberPort = freePort();
    private final Gateway gateway;
    private ClusterMember member;

    public static final class Shared implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.getParameter().getType() == LocalStack.class;
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            ExtensionContext.Store store = context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);
            return store.computeIfAbsent(
                    LocalStack.class, any -> new LocalStack(Path.of("target", "broker-" + UUID.randomUUID())));
        }
    }

    public record Answer(int status, String text, HttpHeaders headers) {
        public JsonNode json() {
            return JsonMapper.shared().readTree(text);
        }

        public JsonNode ok() {
            assertThat(status).as(text).isBetween(200, 299);
            return json();
        }

        /** The detail of a problem that must have this status. */
        public String problem(int expected) {
            assertThat(status).as(text).isEqualTo(expected);
            assertThat(headers.firstValue("Content-Type").orElseThrow()).startsWith(Problems.MEDIA_TYPE);
            return json().path("detail").asString();
        }
    }

    /** A stack of the caller's own, on a broker's folder that is new or was written with the same secret. */
    public LocalStack(Path data) {
        broker = EmbeddedBroker.start(data);
        installation = new Installation(
                Map.of("bootstrap.servers", broker.address()),
                Namespace.DEFAULT,
                new Secret("a secret for the tests"),
                List.of("127.0.0.1:" + memberPort));
        var starting = CompletableFuture.supplyAsync(() -> Gateway.start(options(null)));
        member = ClusterMember.start(installation, "127.0.0.1", memberPort);
        gateway = starting.join();
    }

    public GatewayOptions options(GatewayOptions.Tls tls) {
        return new GatewayOptions(installation, TOKEN, DATA_TOKEN, "127.0.0.1", 0, tls);
    }

    public String brokerAddress() {
        return broker.address();
    }

    public Gateway gateway() {
        return gateway;
    }

    public Platform platform() {
        return gateway.platform();
    }

    public ClusterMember member() {
        return member;
    }

    /** Ends the only member, so that the cluster forgets everything, and starts another. */
    public void restartMember(Runnable meanwhile) {
        member.close();
        try {
            meanwhile.run();
        } finally {
            member = ClusterMember.start(installation, "127.0.0.1", memberPort);
        }
    }

    public Answer get(String path) {
        return call("GET", path, "");
    }

    /** With the admin token, unless the headers, given as names and values, hold another. */
    public Answer call(String method, String path, String body, String... headers) {
        return call(method, path, body.getBytes(UTF_8), headers);
    }

    public Answer deploy(Class<? extends Application> application, Map<String, String> settings) {
        return deploy(Apps.jar(application), settings, "");
    }

    public Answer deploy(byte[] jar, Map<String, String> settings, String query) {
        var form = new ByteArrayOutputStream();
        String part = "\r\n--edge\r\nContent-Disposition: form-data; name=";
        form.writeBytes((part + "\"jar\"; filename=\"app.jar\"\r\n\r\n").getBytes(UTF_8));
        form.writeBytes(jar);
        form.writeBytes(
                (part + "\"settings\"\r\n\r\n" + JsonMapper.shared().writeValueAsString(settings) + "\r\n--edge--\r\n")
                        .getBytes(UTF_8));
        return call(
                "POST",
                "/api/deployments" + query,
                form.toByteArray(),
                "Content-Type",
                "multipart/form-data; boundary=edge");
    }

    /** Returns the position, for {@code Jetlane-After}. */
    public String publish(String topic, String... events) {
        var records = Stream.of(events)
                .map(json -> new dev.jetlane.messaging.Event(null, json.getBytes(UTF_8)))
                .toList();
        return platform().publisher().publish(topic, records).position().toString();
    }

    public Set<String> topics() {
        Broker client = platform().broker();
        return client.topics().await(client.admin().listTopics().names());
    }

    @Override
    public void close() {
        gateway.close();
        member.close();
        broker.close();
    }

    private Answer call(String method, String path, byte[] body, String... headers) {
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + gateway.port() + path))
                .method(method, BodyPublishers.ofByteArray(body))
                .header("Authorization", "Bearer " + TOKEN);
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        var response = http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Answer(response.statusCode(), response.body(), response.headers());
    }

    static int freePort() {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
