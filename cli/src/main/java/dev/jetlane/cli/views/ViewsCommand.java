package dev.jetlane.cli.views;

import dev.jetlane.cli.client.ClientOptions;
import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.deploy.DeployCommand;
import dev.jetlane.cli.status.StatusReport;
import dev.jetlane.cli.terminal.Terminal;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "views", description = "Create views with no code, read them, and move a view to a new version.")
final class ViewsCommand {
    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec = CommandLine.Model.CommandSpec.create();

    @Command(description = "Keep the latest event of each key, or mirror a database table.")
    void create(
            @Mixin ClientOptions gateway,
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--topic", required = true, paramLabel = "TOPIC", description = "Where the events are.")
                    String topic,
            @Option(names = "--key", paramLabel = "FIELD", description = "The field that names a row.") @Nullable
                    String key,
            @Option(
                            names = "--debezium",
                            description =
                                    "In place of --key: mirror the table whose changes Debezium writes to the topic.")
                    boolean debezium,
            @Option(
                            names = "--time",
                            paramLabel = "FIELD",
                            description = "The field that says which event is the latest (default: log order).")
                    @Nullable
                    String time,
            @Option(
                            names = "--zone",
                            paramLabel = "ZONE",
                            description = "The zone of times that name none, such as UTC or Europe/Paris.")
                    @Nullable
                    String zone,
            @Option(
                            names = "--time-unit",
                            paramLabel = "UNIT",
                            description =
                                    "The unit of times that are numbers: seconds, milliseconds, microseconds or nanoseconds.")
                    @Nullable
                    String timeUnit,
            @Option(
                            names = "--index",
                            paramLabel = "FIELD",
                            description =
                                    "A field to choose and sort rows by, or several together, as a,b. Repeat it for more indexes; it can be added to a deployed view.")
                    @Nullable
                    List<String> indexes,
            @Option(
                            names = "--version",
                            paramLabel = "VERSION",
                            defaultValue = "v1",
                            description = "A new version is built beside the active one (default: v1).")
                    String version,
            @Option(names = "--carry-over", description = "Start the new version from the active one's rows.")
                    boolean carryOver) {
        if (key == null && !debezium) {
            throw new CommandLine.ParameterException(
                    spec.subcommands().get("create"), "Missing required option: '--key=FIELD', or '--debezium'");
        }
        ObjectNode view = GatewayClient.JSON
                .createObjectNode()
                .put("topic", topic)
                .put("key", key)
                .put("time", time)
                .put("zone", zone)
                .put("timeUnit", timeUnit)
                .put("version", version)
                .put("debezium", debezium)
                .put("carryOver", carryOver);
        if (indexes != null) {
            view.putPOJO(
                    "indexes",
                    indexes.stream()
                            .map(fields -> Stream.of(fields.split(",", -1))
                                    .map(String::strip)
                                    .toList())
                            .toList());
        }
        DeployCommand.print(gateway.client().put("/api/views/" + GatewayClient.encode(name), view));
    }

    @Command(description = "List the views and their versions.")
    void list(@Mixin ClientOptions gateway) {
        StatusReport.views(gateway.client().get("/api/status").path("views")).print();
    }

    @Command(description = "Print one row.")
    void get(
            @Mixin ClientOptions gateway,
            @Parameters(index = "0", paramLabel = "NAME") String name,
            @Parameters(index = "1", paramLabel = "KEY") String key) {
        Terminal.json(gateway.client()
                .get("/api/views/%s/%s".formatted(GatewayClient.encode(name), GatewayClient.encode(key))));
    }

    @Command(description = "Show a view's versions, and how far each has read.")
    void status(@Mixin ClientOptions gateway, @Parameters(paramLabel = "NAME") String name) {
        new Upgrade(gateway.client(), name).printVersions();
    }

    @Command(description = "Compare a version's rows with the active version's.")
    void compare(
            @Mixin ClientOptions gateway,
            @Parameters(index = "0", paramLabel = "NAME") String name,
            @Parameters(index = "1", paramLabel = "VERSION") String version) {
        new Upgrade(gateway.client(), name).compare(version);
    }

    @Command(name = "switch", description = "Wait until a version has caught up, then move services and SQL to it.")
    void switchTo(
            @Mixin ClientOptions gateway,
            @Parameters(index = "0", paramLabel = "NAME") String name,
            @Parameters(index = "1", paramLabel = "VERSION") String version,
            @Option(
                            names = "--wait",
                            paramLabel = "TIME",
                            defaultValue = "1h",
                            description = "How long it may take to catch up (default: 1h).")
                    Duration limit) {
        new Upgrade(gateway.client(), name).switchTo(version, limit);
    }

    @Command(description = "Move services and SQL back to the version that was active before.")
    void back(@Mixin ClientOptions gateway, @Parameters(paramLabel = "NAME") String name) {
        new Upgrade(gateway.client(), name).back();
    }
}
