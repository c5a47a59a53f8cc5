package dev.jetlane.gateway;

import dev.jetlane.cluster.Installation;
import dev.jetlane.gateway.calls.CrossOrigin;
import dev.jetlane.gateway.tokens.OidcIssuer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a gateway listens, and whom it lets in.
 *
 * @param token may do everything
 * @param dataToken may publish, consume, read views and call services
 * @param port 0 for any free port
 * @param tls null for plain HTTP
 * @param issuer null where services take no users' access tokens
 */
public record GatewayOptions(
        Installation installation,
        String token,
        String dataToken,
        String bindAddress,
        int port,
        @Nullable Tls tls,
        CrossOrigin crossOrigin,
        @Nullable OidcIssuer issuer) {
    /** PEM files. */
    public record Tls(Path certificate, Path privateKey) {
        public Tls {
            for (Path file : List.of(certificate, privateKey)) {
                if (!Files.isReadable(file)) {
                    throw new IllegalArgumentException("Cannot read the TLS file " + file);
                }
            }
        }
    }

    public GatewayOptions {
        if (token.isBlank() || dataToken.isBlank() || token.equals(dataToken)) {
            throw new IllegalArgumentException("JETLANE_TOKEN and JETLANE_DATA_TOKEN must differ, and not be blank");
        }
    }

    /** With no other origin and no issuer. */
    public GatewayOptions(
            Installation installation,
            String token,
            String dataToken,
            String bindAddress,
            int port,
            @Nullable Tls tls) {
        this(installation, token, dataToken, bindAddress, port, tls, CrossOrigin.NONE, null);
    }

    /** Leaves out the tokens. */
    @Override
    public String toString() {
        return "GatewayOptions[%s:%d, %s]".formatted(bindAddress, port, installation);
    }
}
