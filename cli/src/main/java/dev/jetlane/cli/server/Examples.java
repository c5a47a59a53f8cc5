package dev.jetlane.cli.server;

import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.client.GatewayError;
import dev.jetlane.cli.client.Installed;
import dev.jetlane.cli.deploy.Upload;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The applications that {@code up} deploys, each once in an installation's life. */
final class Examples {
    /** The lists are deployed side by side. In each, a jar needs the views of the one before it. */
    private static final List<List<String>> CHAINS = List.of(
            List.of("telemetry-pipeline", "status-service-v1"), List.of("shop-pipeline"), List.of("quotes-pipeline"));

    private static final Logger LOG = LoggerFactory.getLogger(Examples.class);

    private Examples() {}

    static void deploy(GatewayClient gateway) throws InterruptedException, ExecutionException {
        CompletableFuture.allOf(CHAINS.stream()
                        .map(chain -> CompletableFuture.runAsync(
                                () -> chain.forEach(name -> deploy(gateway, name)),
                                work -> Lifetime.daemon("jetlane-deploy", work)))
                        .toArray(CompletableFuture<?>[]::new))
                .get();
    }

    /** An example gives way to what the user has deployed under its names. */
    private static void deploy(GatewayClient gateway, String name) {
        try {
            new Upload(Installed.file("applications/" + name + ".jar"), Map.of(), false, false, true, null)
                    .sendTo(gateway);
        } catch (GatewayError refused) {
            if (refused.status() != 400 && refused.status() != 409) {
                throw refused;
            }
            LOG.warn("{} was not deployed: {}", name, refused.getMessage());
        }
    }
}
