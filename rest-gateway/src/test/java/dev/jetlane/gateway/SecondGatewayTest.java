package dev.jetlane.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(LocalStack.Shared.class)
class SecondGatewayTest {
    private static final String PASSWORD = "changeit";

    @Test
    void servesTlsFollowsOthersChangesAndFinishesItsRequestsBeforeItStops(LocalStack stack, @TempDir Path folder)
            throws Exception {
        KeyStore keys = makeKeys(folder);
        var tls = new GatewayOptions.Tls(
                pem(folder, "CERTIFICATE", keys.getCertificate("gateway").getEncoded()),
                pem(
                        folder,
                        "PRIVATE KEY",
                        keys.getKey("gateway", PASSWORD.toCharArray()).getEncoded()));
        HttpClient client = HttpClient.newBuilder().sslContext(trusting(keys)).build();
        Path release = folder.resolve("release");
        CompletableFuture<HttpResponse<String>> slow;

        try (Gateway second = Gateway.start(stack.options(tls))) {
            stack.deploy(Apps.Gated.class, Map.of("gate", release.toString())).ok();
            URI gated = URI.create("https://127.0.0.1:" + second.port() + "/gated");
            slow = client.sendAsync(HttpRequest.newBuilder(gated).build(), HttpResponse.BodyHandlers.ofString());
            await().until(() ->
                    second.platform().dispatcher().stats().stream().anyMatch(version -> version.inFlight() > 0));

            int port = second.port();
            var stopping = CompletableFuture.runAsync(second::close);
            await().until(() -> refuses(port));
            Files.createFile(release);
            stopping.join();
        }

        assertThat(slow.join().body()).contains("through");
        assertThat(stack.get("/api/status").ok().path("gateways").asInt()).isEqualTo(1);
    }

    @Test
    void aPortThatIsTakenIsNamed(LocalStack stack) throws IOException {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            var options = new GatewayOptions(
                    stack.options(null).installation(), "a", "b", "127.0.0.1", taken.getLocalPort(), null);

            assertThatThrownBy(() -> Gateway.start(options))
                    .hasMessageContaining("Port " + taken.getLocalPort() + " is in use");
        }
    }

    private static boolean refuses(int port) {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return !socket.isConnected();
        } catch (IOException e) {
            return true;
        }
    }

    private static KeyStore makeKeys(Path folder) throws Exception {
        Path store = folder.resolve("keys.p12");
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        command.addAll(
                List.of("-genkeypair -alias gateway -keyalg EC -dname CN=gateway -ext san=ip:127.0.0.1".split(" ")));
        command.addAll(List.of("-storepass", PASSWORD, "-keystore", store.toString()));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        return KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
    }

    private static Path pem(Path folder, String kind, byte[] der) throws IOException {
        return Files.writeString(
                folder.resolve(kind + ".pem"),
                "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                        .formatted(kind, Base64.getMimeEncoder().encodeToString(der), kind));
    }

    private static SSLContext trusting(KeyStore keys) throws GeneralSecurityException {
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(keys);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }
}
