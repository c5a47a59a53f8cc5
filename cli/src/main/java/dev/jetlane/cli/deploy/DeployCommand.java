package dev.jetlane.cli.deploy;

import dev.jetlane.cli.client.ClientOptions;
import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.terminal.Terminal;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "deploy", description = "Deploy the views and services of a jar, and return when they answer.")
public final class DeployCommand implements Runnable {
    @Mixin
    ClientOptions gateway = new ClientOptions();

    @Parameters(paramLabel = "JAR", arity = "1..*", description = "One or more, in the order in which to deploy them.")
    List<Path> jars = List.of();

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "A setting of the application, such as a topic's name.")
    Map<String, String> settings = new LinkedHashMap<>();

    @Option(
            names = "--version",
            paramLabel = "VERSION",
            description = "Deploy under this version, and not the jar's own, as after changing a setting.")
    @Nullable
    String version;

    @Option(
            names = "--carry-over",
            description = "Start a new version of a view from the old one's rows, and not from the topic's history.")
    boolean carryOver;

    @Option(
            names = "--republish",
            description = "Have a window publish again the results that it published before it was undeployed.")
    boolean republish;

    @Option(
            names = "--once",
            description =
                    "Skip a jar whose file name was deployed with --once before, even if it was undeployed since.")
    boolean once;

    @Override
    public void run() {
        GatewayClient client = gateway.client();
        for (Path jar : jars) {
            JsonNode result = new Upload(jar, settings, carryOver, republish, once, version).sendTo(client);
            if (result.path("skipped").asBoolean(false)) {
                Terminal.line("Skipped %s, which was deployed before".formatted(jar.getFileName()));
            }
            print(result);
        }
    }

    /** Prints what a deployment did, a line for each view, window and service version. */
    public static void print(JsonNode result) {
        for (JsonNode unit : result.path("units")) {
            Terminal.line("%s %s %s %s%s"
                    .formatted(
                            unit.path("outcome").asString().equals("unchanged") ? "Unchanged:" : "Deployed",
                            unit.path("kind").asString(),
                            unit.path("name").asString(),
                            unit.path("version").asString(),
                            unit.hasNonNull("note") ? ". " + unit.path("note").asString() : ""));
        }
        result.path("warnings").forEach(warning -> Terminal.note(warning.asString()));
    }
}
