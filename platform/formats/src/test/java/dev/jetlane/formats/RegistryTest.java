package dev.jetlane.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.jetlane.api.TryAgainLater;
import dev.jetlane.binding.Frame;
import dev.jetlane.binding.RecordCodec;
import dev.jetlane.binding.Unreadable;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RegistryTest {
    private static final String NUMBER =
            "{\"type\":\"record\",\"name\":\"N\",\"fields\":[{\"name\":\"n\",\"type\":\"int\"}]}";
    private static final byte[] ONE = Frame.around(1, new byte[] {2});

    @AutoClose
    private final SchemaServer registry = new SchemaServer();

    private final RecordCodec codec = registry.codec();

    @BeforeEach
    void register() {
        registry.register("numbers-value", "AVRO", NUMBER);
    }

    @Test
    void aSchemaIsFetchedOnceAndServesThroughAnOutage() {
        assertThat(codec.json(ONE)).asString(UTF_8).isEqualTo("{\"n\":1}");
        registry.failWith = 503;

        assertThat(codec.json(ONE)).asString(UTF_8).isEqualTo("{\"n\":1}");
        assertThat(registry.calls).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {301, 401, 404, 429, 500})
    void anyAnswerButTheRegistrysOwnNoMakesTheReaderWait(int status) {
        registry.failWith = status;
        var reasons = new ArrayList<String>();
        var patient = new RecordCodec(
                new RegisteredSchemas(new RegistryClient("http://" + registry.address(), null, null, null)), why -> {
                    reasons.add(why.getMessage());
                    registry.failWith = 0;
                });

        assertThat(patient.json(ONE)).asString(UTF_8).isEqualTo("{\"n\":1}");
        assertThat(reasons.get(0)).contains(registry.address(), "answers " + status);
    }

    @Test
    void anUnknownSchemaOrNoRegistryNamesTheId() {
        byte[] framed = Frame.around(77, new byte[] {2});

        assertThatThrownBy(() -> codec.json(framed))
                .isInstanceOf(Unreadable.class)
                .hasMessageContaining("no schema with the id 77");
        assertThatThrownBy(() -> RecordCodec.PLAIN.json(framed))
                .isInstanceOf(Unreadable.class)
                .hasMessageContainingAll("id 77", "--schema-registry");
        assertThat(codec.shownValue(framed)).isEqualTo(framed);
    }

    @Test
    void aHeaderMayNameTheSchema() {
        byte[] header =
                ByteBuffer.allocate(17).put((byte) 1).putLong(0).putLong(1).array();
        byte[] framed = Frame.withHeader(new byte[] {4}, header);

        assertThat(codec.json(framed)).asString(UTF_8).isEqualTo("{\"n\":2}");
        assertThat(Frame.asSent(framed)).containsExactly(4);
    }

    @Test
    void aTopicWithNoSchemaGetsJson() {
        assertThat(codec.writeValue("other", "{}".getBytes(UTF_8)))
                .asString(UTF_8)
                .isEqualTo("{}");
        assertThat(codec.writeKey("numbers", "k")).asString(UTF_8).isEqualTo("k");
    }

    @Test
    void jsonSchemasAreCheckedWithTheirReferences() {
        registry.register("count.json", "JSON", "{\"type\":\"integer\",\"minimum\":1}");
        int id = registry.register(
                "counts-value",
                "JSON",
                "{\"type\":\"object\",\"properties\":{\"n\":{\"$ref\":\"count.json\"}}}",
                "count.json");
        byte[] json = "{\"n\":1}".getBytes(UTF_8);

        assertThat(codec.writeValue("counts", json)).isEqualTo(Frame.around(id, json));
        assertThat(codec.json(Frame.around(id, json))).isEqualTo(json);
        assertThatThrownBy(() -> codec.writeValue("counts", "{\"n\":0}".getBytes(UTF_8)))
                .isInstanceOf(Unreadable.class)
                .hasMessageContaining("/n");
    }

    @Test
    void aReferenceOfAJsonSchemaIsNeverFetchedFromItsAddress() {
        try (var elsewhere = new SchemaServer()) {
            registry.register("far-value", "JSON", "{\"$ref\":\"http://%s/s.json\"}".formatted(elsewhere.address()));

            assertThatThrownBy(() -> codec.writeValue("far", "{}".getBytes(UTF_8)))
                    .isInstanceOf(Unreadable.class);
            assertThat(elsewhere.calls).hasValue(0);
        }
    }

    @Test
    void aPasswordAndTlsAreUsedAndThePasswordIsNeverShown(@TempDir Path folder) throws Exception {
        SSLContext tls = selfSigned(folder.resolve("keys.p12"));
        HttpsServer https = HttpsServer.create(SchemaServer.loopback(), 0);
        https.setHttpsConfigurator(new HttpsConfigurator(tls));
        try (var secured = new SchemaServer(https)) {
            secured.register("numbers-value", "AVRO", NUMBER);
            secured.authorization = "Basic " + Base64.getEncoder().encodeToString("ann:p@ss".getBytes(UTF_8));
            String url = "https://ann:p%40ss@" + secured.address();

            assertThat(SchemaServer.codec(new RegistryClient(url, null, null, tls))
                            .json(ONE))
                    .asString(UTF_8)
                    .isEqualTo("{\"n\":1}");
            for (var wrong : List.of(
                    new RegistryClient(url, null, null, null),
                    new RegistryClient(url.replace("%40", "a"), null, null, tls))) {
                assertThatThrownBy(() -> SchemaServer.codec(wrong).json(ONE))
                        .isInstanceOf(TryAgainLater.class)
                        .hasMessageNotContaining("ann:");
            }
        }
    }

    private static SSLContext selfSigned(Path file) throws Exception {
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=registry",
                        "-ext",
                        "san=ip:127.0.0.1",
                        "-storepass",
                        "secret",
                        "-keystore",
                        file.toString())
                .start();
        assertThat(keytool.waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(file.toFile(), "secret".toCharArray());
        KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(store, "secret".toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return tls;
    }
}
