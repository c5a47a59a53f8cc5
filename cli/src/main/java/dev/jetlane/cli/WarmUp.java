package dev.jetlane.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Loads the classes that client commands use. The launcher runs it once to make a class-data archive, from which
 * later commands start sooner. The replies come from a listener of its own and mean nothing.
 */
public final class WarmUp {
    private WarmUp() {}

    public static void main(String[] arguments) throws IOException {
        byte[] reply = "{\"members\":[{\"pid\":1,\"load\":0.5}],\"ready\":true}".getBytes(UTF_8);
        HttpServer listener = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        listener.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, reply.length);
                exchange.getResponseBody().write(reply);
            }
        });
        listener.start();
        Path file = Files.writeString(Files.createTempFile("jetlane", ""), "a,b\nx,1.5\n");
        try {
            for (String command : List.of(
                    "status",
                    "status --json",
                    "routes set a v1=1",
                    "sql x",
                    "views list",
                    "topics list",
                    "deploy FILE",
                    "publish a FILE --key a",
                    "publish a FILE --format json",
                    "rollout status a",
                    "consume --help")) {
                Jetlane.execute(Stream.of((command + " --url http://127.0.0.1:"
                                        + listener.getAddress().getPort())
                                .split(" "))
                        .map(word -> word.equals("FILE") ? file.toString() : word)
                        .toArray(String[]::new));
            }
        } finally {
            Files.delete(file);
            listener.stop(0);
        }
    }
}
