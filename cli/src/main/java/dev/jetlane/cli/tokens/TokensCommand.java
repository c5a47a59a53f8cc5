package dev.jetlane.cli.tokens;

import dev.jetlane.cli.client.ClientOptions;
import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.terminal.Terminal;
import dev.jetlane.cli.terminal.TextTable;
import dev.jetlane.cluster.tokens.Scopes;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "tokens", description = "Create, list or revoke named tokens.")
final class TokensCommand {
    static final class ScopeOptions {
        @Option(
                names = "--read",
                split = ",",
                paramLabel = "VIEW",
                description = "Read these views, also live and with SQL.")
        List<String> read = List.of();

        @Option(names = "--publish", split = ",", paramLabel = "TOPIC", description = "Publish to these topics.")
        List<String> publish = List.of();

        @Option(
                names = "--consume",
                split = ",",
                paramLabel = "TOPIC",
                description = "Read and subscribe to these topics.")
        List<String> consume = List.of();

        @Option(names = "--call", split = ",", paramLabel = "SERVICE", description = "Call these services.")
        List<String> call = List.of();

        @Option(names = "--admin", description = "Do everything, under this name in the log.")
        boolean admin;
    }

    @Command(description = "Print a new token that may do just this. It cannot be shown again.")
    void create(@Mixin ClientOptions gateway, @Parameters(paramLabel = "NAME") String name, @Mixin ScopeOptions may) {
        Map<String, Object> wanted = Map.of(
                "name", name,
                "read", may.read,
                "publish", may.publish,
                "consume", may.consume,
                "call", may.call,
                "admin", may.admin);
        Terminal.line(gateway.client().post("/api/tokens", wanted).path("token").asString());
    }

    @Command(description = "List the tokens, and what each may do.")
    void list(@Mixin ClientOptions gateway, @Option(names = "--json", description = "Print JSON.") boolean json) {
        JsonNode tokens = gateway.client().get("/api/tokens");
        if (json) {
            Terminal.json(tokens);
            return;
        }
        var table = new TextTable("TOKEN", "CREATED", "BY", "SCOPES");
        tokens.forEach(token -> table.row(
                token.path("name"),
                token.path("createdAt"),
                token.path("createdBy"),
                scopesOf(token).toString()));
        table.print();
    }

    @Command(description = "End a token on every gateway, with its live reads and long polls.")
    void revoke(@Mixin ClientOptions gateway, @Parameters(paramLabel = "NAME") String name) {
        gateway.client().delete("/api/tokens/" + GatewayClient.encode(name));
        Terminal.line("Revoked " + name);
    }

    private static Scopes scopesOf(JsonNode token) {
        return GatewayClient.JSON.treeToValue(token, Scopes.class);
    }
}
