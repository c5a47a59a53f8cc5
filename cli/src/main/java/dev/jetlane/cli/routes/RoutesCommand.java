package dev.jetlane.cli.routes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.cli.client.ClientOptions;
import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.status.StatusReport;
import dev.jetlane.cli.terminal.Terminal;
import dev.jetlane.cli.terminal.TextTable;
import dev.jetlane.routing.RoutesFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "routes", description = "Show or change the weights of service versions.")
final class RoutesCommand {
    private static final String PLAIN = "Allow weight on versions that Jetlane did not deploy.";
    private static final String CHANGE_ACCESS = "Allow it to change whether a service needs a token.";

    @Command(description = "Print routes.json.")
    void dump(
            @Mixin ClientOptions gateway,
            @Option(
                            names = {"-o", "--output"},
                            paramLabel = "FILE",
                            description = "Write it to a file.")
                    @Nullable
                    Path output)
            throws IOException {
        JsonNode routes = gateway.client().get("/api/routes");
        if (output == null || output.toString().equals("-")) {
            Terminal.json(routes);
        } else {
            Files.writeString(output, Terminal.pretty(routes) + "\n");
            Terminal.note("Wrote " + output);
        }
    }

    @Command(description = "Change the services that a routes file names, all or none.")
    void load(
            @Mixin ClientOptions gateway,
            @Parameters(paramLabel = "FILE", description = "routes.json, or - for standard input.") Path file,
            @Option(names = "--plain", description = PLAIN) boolean plain,
            @Option(names = "--change-access", description = CHANGE_ACCESS) boolean changeAccess)
            throws IOException {
        try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
            change(gateway, in.readNBytes(RoutesFile.MAX_BYTES + 1), plain, changeAccess);
        }
    }

    @Command(description = "Set one service's weights.")
    void set(
            @Mixin ClientOptions gateway,
            @Parameters(index = "0", paramLabel = "SERVICE") String service,
            @Parameters(
                            index = "1..*",
                            arity = "1..*",
                            paramLabel = "VERSION=WEIGHT",
                            description = "Such as v1=9 v2=1.")
                    List<String> weights,
            @Option(names = "--plain", description = PLAIN) boolean plain,
            @Option(names = "--change-access", description = CHANGE_ACCESS) boolean changeAccess) {
        change(
                gateway,
                RoutesFile.format(RoutesFile.parseAssignments(service, weights)).getBytes(UTF_8),
                plain,
                changeAccess);
    }

    @Command(description = "List the changes, newest first.")
    void history(
            @Mixin ClientOptions gateway,
            @Parameters(paramLabel = "SERVICE", arity = "0..1", description = "Only this service's.") @Nullable
                    String service,
            @Option(names = "--json", description = "Print JSON.") boolean json) {
        JsonNode changes = gateway.client()
                .get("/api/routes/history" + (service == null ? "" : "?service=" + GatewayClient.encode(service)));
        if (json) {
            Terminal.json(changes);
            return;
        }
        var table = new TextTable("REVISION", "TIME", "SERVICE", "BEFORE", "AFTER", "CAUSE");
        for (JsonNode change : changes) {
            var services = new TreeSet<>(change.path("before").propertyNames());
            services.addAll(change.path("after").propertyNames());
            for (String name : services) {
                table.row(
                        change.path("revision"),
                        Instant.parse(change.path("time").asString()).truncatedTo(ChronoUnit.SECONDS),
                        name,
                        weights(change.path("before").path(name)),
                        weights(change.path("after").path(name)),
                        change.path("cause"));
            }
        }
        table.print();
    }

    @Command(description = "Take back the latest change.")
    void undo(
            @Mixin ClientOptions gateway,
            @Option(names = "--change-access", description = CHANGE_ACCESS) boolean changeAccess) {
        print(gateway.client().post("/api/routes/undo?changeAccess=" + changeAccess, null));
    }

    private static void change(ClientOptions gateway, byte[] file, boolean plain, boolean changeAccess) {
        print(gateway.client()
                .send(
                        "PUT",
                        "/api/routes?plain=%s&changeAccess=%s".formatted(plain, changeAccess),
                        Map.of("Content-Type", "application/json"),
                        file));
    }

    private static void print(JsonNode routes) {
        var table = new TextTable("SERVICE", "WEIGHTS");
        routes.properties().forEach(route -> table.row(route.getKey(), weights(route.getValue())));
        table.print();
    }

    private static String weights(JsonNode versions) {
        return versions.properties().stream()
                .map(version -> version.getKey() + "=" + StatusReport.weight(version.getValue()))
                .collect(Collectors.joining(" "));
    }
}
