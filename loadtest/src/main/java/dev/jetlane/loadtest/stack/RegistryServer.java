package dev.jetlane.loadtest.stack;

import dev.jetlane.broker.FreePorts;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** A real schema registry on loopback: Apicurio, through its API for Confluent's clients. It keeps its schemas in memory. */
public final class RegistryServer {
    private final int port = FreePorts.take();

    public String url() {
        return "http://127.0.0.1:%d/apis/ccompat/v6".formatted(port);
    }

    /** Returns once it answers. It ends with the stack. */
    public Node start(Stack stack) {
        Node node = stack.startProcess(
                "registry",
                List.of(
                        Checkout.jdkTool("java"),
                        "-XX:TieredStopAtLevel=1",
                        "-Xmx256m",
                        "-Dquarkus.http.host=127.0.0.1",
                        "-Dquarkus.http.port=" + port,
                        "-jar",
                        Checkout.outside("registry/apicurio-registry-app-2.3.1.Final-runner.jar")
                                .toString()));
        Wait.until(
                "the registry to answer", () -> new Http(url()).get("/subjects").status() == 200);
        return node;
    }

    /** Returns the schema's id. */
    public int registerAvro(String subject, String schema) {
        return new Http(url())
                .post(
                        "/subjects/%s/versions".formatted(subject),
                        JsonMapper.shared().writeValueAsString(Map.of("schema", schema)))
                .expect(200)
                .json()
                .path("id")
                .asInt();
    }
}
