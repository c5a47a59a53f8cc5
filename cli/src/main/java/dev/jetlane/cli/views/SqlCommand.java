package dev.jetlane.cli.views;

import dev.jetlane.cli.client.ClientOptions;
import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.terminal.Terminal;
import dev.jetlane.cli.terminal.TextTable;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "sql", description = "Run a SELECT over views.")
final class SqlCommand implements Runnable {
    @Mixin
    ClientOptions gateway = new ClientOptions();

    @Parameters(paramLabel = "QUERY")
    String query = "";

    @Option(names = "--limit", paramLabel = "N", description = "The most rows to show (default: 10000).")
    int limit = 10_000;

    @Option(names = "--json", description = "Print each row as a line of JSON.")
    boolean json;

    @Override
    public void run() {
        JsonNode result = gateway.client().post("/api/sql", Map.of("query", query, "limit", limit));
        List<String> columns = result.path("columns")
                .valueStream()
                .map(column -> column.path("name").asString())
                .toList();
        JsonNode rows = result.path("rows");
        if (json) {
            Terminal.lines(rows.valueStream().map(row -> named(columns, row)).toList());
        } else {
            var table = new TextTable(columns.toArray(String[]::new));
            rows.forEach(row -> table.row(row.valueStream().toArray()));
            table.print();
        }
        if (result.path("truncated").asBoolean(false)) {
            Terminal.note(
                    "These are only the first %d rows; narrow the query, or raise --limit".formatted(rows.size()));
        }
    }

    private static String named(List<String> columns, JsonNode row) {
        ObjectNode named = GatewayClient.JSON.createObjectNode();
        for (int column = 0; column < columns.size(); column++) {
            named.set(columns.get(column), row.path(column));
        }
        return named.toString();
    }
}
