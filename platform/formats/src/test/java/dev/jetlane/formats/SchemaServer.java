package dev.jetlane.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.jetlane.binding.RecordCodec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Answers the registry's calls that readers make, on loopback. */
final class SchemaServer implements AutoCloseable {
    final AtomicInteger calls = new AtomicInteger();
    volatile int failWith;
    volatile String authorization;

    private final Map<String, String> answers = new ConcurrentHashMap<>();
    private final AtomicInteger ids = new AtomicInteger();
    private final HttpServer server;

    SchemaServer() {
        this(plain());
    }

    SchemaServer(HttpServer server) {
        this.server = server;
        server.createContext("/", this::answer);
        server.start();
    }

    static InetSocketAddress loopback() {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    }

    private static HttpServer plain() {
        try {
            return HttpServer.create(loopback(), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String address() {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    RecordCodec codec() {
        return codec(new RegistryClient("http://" + address(), null, null, null));
    }

    static RecordCodec codec(RegistryClient client) {
        return new RecordCodec(new RegisteredSchemas(client), RecordCodec.Patience.NONE);
    }

    /** Returns its id. A reference is a subject, which is also the name by which the schema knows it. */
    int register(String subject, String type, String schema, String... references) {
        int id = ids.incrementAndGet();
        String json = JsonMapper.shared()
                .writeValueAsString(Map.of(
                        "id",
                        id,
                        "schemaType",
                        type,
                        "schema",
                        schema,
                        "references",
                        Stream.of(references)
                                .map(name -> Map.of("name", name, "subject", name, "version", 1))
                                .toList()));
        answers.put("/schemas/ids/" + id, json);
        answers.put("/schemas/guids/" + new UUID(0, id), json);
        answers.put("/subjects/%s/versions/latest".formatted(subject), json);
        answers.putIfAbsent("/subjects/%s/versions/1".formatted(subject), json);
        return id;
    }

    private void answer(HttpExchange call) throws IOException {
        calls.incrementAndGet();
        String found = answers.get(call.getRequestURI().getPath());
        boolean admitted =
                Objects.equals(authorization, call.getRequestHeaders().getFirst("Authorization"));
        int status = failWith != 0 ? failWith : !admitted ? 401 : found == null ? 404 : 200;
        byte[] body =
                (status == 200 ? found : failWith == 0 && admitted ? "{\"error_code\":40403}" : "No").getBytes(UTF_8);
        call.getResponseHeaders().add("Connection", "close");
        call.sendResponseHeaders(status, body.length);
        call.getResponseBody().write(body);
        call.close();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
