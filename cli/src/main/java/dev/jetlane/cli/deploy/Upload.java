package dev.jetlane.cli.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.terminal.Failure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One jar on its way to the gateway.
 *
 * @param once do nothing if the installation has ever taken a jar of this file name in this way
 * @param version takes the place of those that the jar declares
 */
public record Upload(
        Path jar,
        Map<String, String> settings,
        boolean carryOver,
        boolean republish,
        boolean once,
        @Nullable String version) {
    /** Well above the gateway's own limit, which is the one that users meet. */
    private static final long MAX_BYTES = 512L << 20;

    /** Returns when the jar's jobs answer. */
    public JsonNode sendTo(GatewayClient gateway) {
        String boundary = UUID.randomUUID().toString();
        String part = "--" + boundary + "\r\nContent-Disposition: form-data; name=";
        var body = new ByteArrayOutputStream();
        body.writeBytes(
                (part + "\"jar\"; filename=\"application.jar\"\r\nContent-Type: application/java-archive\r\n\r\n")
                        .getBytes(UTF_8));
        body.writeBytes(content());
        body.writeBytes(("\r\n" + part + "\"settings\"\r\nContent-Type: application/json\r\n\r\n").getBytes(UTF_8));
        body.writeBytes(GatewayClient.JSON.writeValueAsBytes(settings));
        body.writeBytes(("\r\n--" + boundary + "--\r\n").getBytes(UTF_8));
        String path = "/api/deployments?carryOver=" + carryOver + "&republish=" + republish
                + (once ? "&once=" + GatewayClient.encode(jar.getFileName().toString()) : "")
                + (version == null ? "" : "&version=" + GatewayClient.encode(version));
        return gateway.send(
                "POST", path, Map.of("Content-Type", "multipart/form-data; boundary=" + boundary), body.toByteArray());
    }

    private byte[] content() {
        if (Files.isDirectory(jar)) {
            throw new Failure("%s is a folder; build it with 'mvn package', and deploy the jar in its target folder"
                    .formatted(jar));
        }
        try {
            if (Files.size(jar) > MAX_BYTES) {
                throw new Failure("%s is too large to be an application".formatted(jar));
            }
            return Files.readAllBytes(jar);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
