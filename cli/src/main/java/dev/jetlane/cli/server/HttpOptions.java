package dev.jetlane.cli.server;

import dev.jetlane.cli.client.Credential;
import dev.jetlane.cli.client.DataFolder;
import dev.jetlane.cluster.Installation;
import dev.jetlane.gateway.GatewayOptions;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a gateway listens. */
final class HttpOptions {
    @Option(names = "--port", paramLabel = "PORT", description = "The gateway's port (JETLANE_PORT; default: 8888).")
    int port = 8888;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "Where the gateway listens (JETLANE_BIND; default: 127.0.0.1).")
    String bind = Ports.LOOPBACK;

    void requireFreePort() {
        Ports.requireFree(bind, port, "--port");
    }

    String address() {
        return Ports.hostAndPort(bind, port);
    }

    /** Makes the tokens that are missing, and leaves word of where they are for local commands. */
    GatewayOptions gateway(Installation installation, DataFolder folder, GatewayOptions.@Nullable Tls tls)
            throws IOException {
        if (Credential.TOKEN.fromEnvironment().isEmpty()) {
            folder.announce(port);
        }
        return new GatewayOptions(
                installation, folder.obtain(Credential.TOKEN), folder.obtain(Credential.DATA_TOKEN), bind, port, tls);
    }
}
