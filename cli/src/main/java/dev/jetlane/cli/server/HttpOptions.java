package dev.jetlane.cli.server;

import dev.jetlane.cli.client.Credential;
import dev.jetlane.cli.client.DataFolder;
import dev.jetlane.cli.terminal.Failure;
import dev.jetlane.cluster.Installation;
import dev.jetlane.gateway.GatewayOptions;
import dev.jetlane.gateway.calls.CrossOrigin;
import dev.jetlane.gateway.tokens.OidcIssuer;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a gateway listens, and whom it lets in. */
final class HttpOptions {
    @Option(names = "--port", paramLabel = "PORT", description = "The gateway's port (JETLANE_PORT; default: 8888).")
    int port = 8888;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "Where the gateway listens (JETLANE_BIND; default: 127.0.0.1).")
    String bind = Ports.LOOPBACK;

    @Option(
            names = "--cors-origin",
            split = ",",
            paramLabel = "ORIGIN",
            description = "Let pages from these origins call services and read views (JETLANE_CORS_ORIGIN).")
    List<String> origins = List.of();

    @Option(
            names = "--oidc-issuer",
            paramLabel = "URL",
            description = "Services that require a token also take this issuer's access tokens (JETLANE_OIDC_ISSUER).")
    @Nullable
    String issuer;

    @Option(
            names = "--oidc-audience",
            paramLabel = "NAME",
            description = "The audience that those tokens must name (JETLANE_OIDC_AUDIENCE).")
    @Nullable
    String audience;

    void requireFreePort() {
        Ports.requireFree(bind, port, "--port");
    }

    String address() {
        return Ports.hostAndPort(bind, port);
    }

    /** Makes the tokens that are missing, and leaves word of where they are for local commands. */
    GatewayOptions gateway(Installation installation, DataFolder folder, GatewayOptions.@Nullable Tls tls)
            throws IOException {
        var crossOrigin = new CrossOrigin(origins);
        OidcIssuer users = oidcIssuer();
        if (Credential.TOKEN.fromEnvironment().isEmpty()) {
            folder.announce(port);
        }
        return new GatewayOptions(
                installation,
                folder.obtain(Credential.TOKEN),
                folder.obtain(Credential.DATA_TOKEN),
                bind,
                port,
                tls,
                crossOrigin,
                users);
    }

    private @Nullable OidcIssuer oidcIssuer() {
        if (issuer == null && audience == null) {
            return null;
        }
        if (issuer == null || audience == null) {
            throw new Failure("To take users' access tokens, give both --oidc-issuer and --oidc-audience");
        }
        return new OidcIssuer(issuer, audience);
    }
}
