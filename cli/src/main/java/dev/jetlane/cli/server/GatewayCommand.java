package dev.jetlane.cli.server;

import dev.jetlane.cli.terminal.Failure;
import dev.jetlane.cli.terminal.Terminal;
import dev.jetlane.gateway.Gateway;
import dev.jetlane.gateway.GatewayOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "gateway", description = "Run one HTTP gateway.")
final class GatewayCommand implements Runnable {
    @Mixin
    KafkaOptions kafka = new KafkaOptions();

    @Mixin
    DataOptions data = new DataOptions();

    @Mixin
    HttpOptions http = new HttpOptions();

    @Option(
            names = "--cluster",
            split = ",",
            paramLabel = "HOST[:PORT]",
            description = "The members (JETLANE_CLUSTER; default: 127.0.0.1:5701).")
    List<String> members = List.of("127.0.0.1:5701");

    @Option(
            names = "--tls-cert",
            paramLabel = "PEM",
            description = "Serve https with this certificate chain (JETLANE_TLS_CERT).")
    @Nullable
    Path certificate;

    @Option(names = "--tls-key", paramLabel = "PEM", description = "The certificate's private key (JETLANE_TLS_KEY).")
    @Nullable
    Path privateKey;

    @Override
    public void run() {
        Lifetime.runUntilSignal(lifetime -> {
            GatewayOptions.Tls tls = tls();
            http.requireFreePort();
            GatewayOptions options = http.gateway(kafka.installation(data.folder(), members), data.folder(), tls);
            lifetime.open("gateway", () -> Gateway.start(options)).get();
            Terminal.line("Gateway is ready at %s://%s".formatted(tls == null ? "http" : "https", http.address()));
        });
    }

    private GatewayOptions.@Nullable Tls tls() throws IOException {
        if (certificate == null && privateKey == null) {
            return null;
        }
        if (certificate == null || privateKey == null) {
            throw new Failure("To serve https, give both --tls-cert and --tls-key");
        }
        return new GatewayOptions.Tls(certificate.toRealPath(), privateKey.toRealPath());
    }
}
