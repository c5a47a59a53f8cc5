package dev.jetlane.cli.topics;

import dev.jetlane.cli.client.ClientOptions;
import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.terminal.Terminal;
import dev.jetlane.cli.terminal.TextTable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "topics", description = "Create or list topics.")
final class TopicsCommand {
    @Command(description = "Create a topic, or apply the given settings to one that exists.")
    void create(
            @Mixin ClientOptions gateway,
            @Parameters(paramLabel = "TOPIC") String topic,
            @Option(names = "--partitions", paramLabel = "N", description = "Default: 4.") @Nullable Integer partitions,
            @Option(
                            names = "--retention",
                            paramLabel = "TIME",
                            description = "How long to keep records, such as 7d (default: for good).")
                    @Nullable
                    Duration retention,
            @Option(names = "--compact", description = "Keep the latest record of each key for good.") @Nullable
                    Boolean compact) {
        ObjectNode settings = GatewayClient.JSON
                .createObjectNode()
                .put("partitions", partitions)
                .put("retention", retention == null ? null : retention.toString())
                .put("compact", compact);
        print(List.of(gateway.client().put("/api/topics/" + GatewayClient.encode(topic), settings.removeNulls())));
    }

    @Command(description = "List the topics.")
    void list(@Mixin ClientOptions gateway, @Option(names = "--json", description = "Print JSON.") boolean json) {
        JsonNode topics = gateway.client().get("/api/topics");
        if (json) {
            Terminal.json(topics);
        } else {
            print(topics);
        }
    }

    private static void print(Iterable<JsonNode> topics) {
        var table = new TextTable("TOPIC", "PARTITIONS", "RECORDS", "RETENTION", "COMPACT");
        topics.forEach(topic -> table.row(
                topic.path("name"),
                topic.path("partitions"),
                topic.path("recordsExact").asBoolean(true) ? topic.path("records") : "at most " + topic.path("records"),
                topic.path("retention").asString("for good"),
                topic.path("compact")));
        table.print();
    }
}
