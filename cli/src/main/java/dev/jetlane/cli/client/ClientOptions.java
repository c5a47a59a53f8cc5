package dev.jetlane.cli.client;

import dev.jetlane.cli.terminal.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every client command. Tokens are never options, since other users can read a command line. */
public final class ClientOptions {
    public static final String DEFAULT_URL = "http://127.0.0.1:8888";

    private static final Set<String> LOOPBACK = Set.of("localhost", "127.0.0.1", "[::1]");

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "The gateway (JETLANE_URL; default: http://127.0.0.1:8888).")
    String url = DEFAULT_URL;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "The server's data folder, to read the token from where JETLANE_TOKEN is not set.")
    @Nullable
    Path data;

    @Option(
            names = "--ca-cert",
            paramLabel = "PEM",
            description = "Trust these certificates for an https gateway (JETLANE_CA_CERT).")
    @Nullable
    Path certificates;

    /** For a command that has to name these options itself. */
    public static ClientOptions of(@Nullable String url, @Nullable Path data, @Nullable Path certificates) {
        var options = new ClientOptions();
        options.url = url == null || url.isBlank() ? DEFAULT_URL : url;
        options.data = data;
        options.certificates = certificates;
        return options;
    }

    public GatewayClient client() {
        return new GatewayClient(address(), token(), certificates == null ? null : trusting(certificates));
    }

    /** The folder that was named, or else that of the local server on the URL's port. Empty for a remote gateway. */
    private Optional<DataFolder> dataFolder() {
        if (data != null) {
            return Optional.of(new DataFolder(data));
        }
        URI address = address();
        return LOOPBACK.contains(address.getHost()) ? DataFolder.servingPort(address.getPort()) : Optional.empty();
    }

    private @Nullable String token() {
        return Credential.TOKEN
                .fromEnvironment()
                .or(Credential.DATA_TOKEN::fromEnvironment)
                .or(() -> dataFolder().flatMap(folder -> folder.read(Credential.TOKEN)))
                .orElse(null);
    }

    private URI address() {
        String wrong = "'%s' is not a gateway's address; write it like http://127.0.0.1:8888".formatted(url);
        try {
            var address = new URI(url.contains("://") ? url : "http://" + url);
            if (address.getHost() == null || !address.getScheme().matches("https?")) {
                throw new Failure(wrong);
            }
            return address;
        } catch (URISyntaxException e) {
            throw new Failure(wrong, e);
        }
    }

    private static SSLSocketFactory trusting(Path pem) {
        try (InputStream in = Files.newInputStream(pem)) {
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            for (Certificate certificate :
                    CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                trusted.setCertificateEntry("certificate-" + trusted.size(), certificate);
            }
            TrustManagerFactory managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            managers.init(trusted);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, managers.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (GeneralSecurityException e) {
            throw new Failure("%s holds no PEM certificate: %s".formatted(pem, e.getMessage()), e);
        }
    }
}
