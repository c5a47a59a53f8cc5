package dev.jetlane.loadtest.secured;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.jetlane.broker.EmbeddedBroker;
import dev.jetlane.broker.FreePorts;
import dev.jetlane.loadtest.stack.Kafka;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.metadata.storage.Formatter;
import org.slf4j.LoggerFactory;

/**
 * Three Kafka nodes that create no topic by themselves and allow nothing without an ACL. Users connect with SASL over
 * TLS; the nodes and the test's own checks use a second, open listener.
 */
final class SecuredBroker implements AutoCloseable {
    static final int NODES = 3;

    private final Certificate certificate;
    private final int firstOpenPort = FreePorts.take(NODES);
    private final int firstSecuredPort = FreePorts.take(NODES);
    private final int controllerPort = FreePorts.take();
    private final Deque<EmbeddedBroker> nodes = new ArrayDeque<>();
    private final Kafka kafka = new Kafka("127.0.0.1:" + firstOpenPort);
    private final Set<String> denials = ConcurrentHashMap.newKeySet();

    /** The user and the password are those of SASL/PLAIN, whose users are fixed at the start. */
    SecuredBroker(Path folder, Certificate certificate, String plainUser, String plainPassword) throws Exception {
        this.certificate = certificate;
        collectDenials();
        String clusterId = Uuid.randomUuid().toString();
        for (int id = 1; id <= NODES; id++) {
            Path data = folder.resolve("node-" + id);
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(id)
                    .setClusterId(clusterId)
                    .setControllerListenerName("CONTROLLER")
                    .addDirectory(data.toString())
                    .setMetadataLogDirectory(data.toString())
                    .run();
            nodes.push(EmbeddedBroker.start(
                    data, firstOpenPort + id - 1, controllerPort, settings(id, plainUser, plainPassword)));
        }
    }

    private Map<String, String> settings(int id, String plainUser, String plainPassword) {
        String listeners = "PLAINTEXT://127.0.0.1:%d,SASL_SSL://127.0.0.1:%d"
                .formatted(firstOpenPort + id - 1, firstSecuredPort + id - 1);
        var settings = new HashMap<String, String>();
        settings.put("node.id", String.valueOf(id));
        settings.put("process.roles", id == 1 ? "broker,controller" : "broker");
        settings.put("listeners", listeners + (id == 1 ? ",CONTROLLER://127.0.0.1:" + controllerPort : ""));
        settings.put("advertised.listeners", listeners);
        settings.put("listener.security.protocol.map", "PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT");
        settings.put("auto.create.topics.enable", "false");
        settings.put("log.cleaner.dedupe.buffer.size", String.valueOf(2 << 20));
        settings.put("broker.session.timeout.ms", "60000");
        settings.put("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
        settings.put("super.users", "User:ANONYMOUS");
        settings.put("ssl.keystore.type", "PKCS12");
        settings.put("ssl.keystore.location", certificate.store().toString());
        settings.put("ssl.keystore.password", certificate.password());
        settings.put("sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-256");
        settings.put(
                "listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config", loginModule("SCRAM-SHA-256") + " required;");
        settings.put(
                "listener.name.sasl_ssl.plain.sasl.jaas.config",
                "%s required user_%s=\"%s\";".formatted(loginModule("PLAIN"), plainUser, plainPassword));
        return settings;
    }

    /** The broker as its super user sees it. */
    Kafka kafka() {
        return kafka;
    }

    void addScramUser(String user, String password) throws Exception {
        var credential = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_256, 4096);
        kafka.admin()
                .alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(user, credential, password)))
                .all()
                .get();
    }

    void allow(List<AclBinding> acls) throws Exception {
        kafka.admin().createAcls(acls).all().get();
    }

    /** What the broker has refused for want of an ACL. */
    Set<String> denials() {
        return Set.copyOf(denials);
    }

    /** The text of a file for {@code --kafka-config}. */
    String clientProperties(String mechanism, String user, String password) {
        return """
                bootstrap.servers=127.0.0.1:%d
                security.protocol=SASL_SSL
                sasl.mechanism=%s
                sasl.jaas.config=%s required username="%s" password="%s";
                ssl.truststore.type=PEM
                ssl.truststore.location=%s
                """.formatted(firstSecuredPort, mechanism, loginModule(mechanism), user, password, certificate.pem());
    }

    private static String loginModule(String mechanism) {
        return "org.apache.kafka.common.security."
                + (mechanism.equals("PLAIN") ? "plain.PlainLoginModule" : "scram.ScramLoginModule");
    }

    private void collectDenials() {
        var appender = new AppenderBase<ILoggingEvent>() {
            @Override
            protected void append(ILoggingEvent event) {
                denials.add(event.getFormattedMessage());
            }
        };
        appender.start();
        // At this level the authorizer logs its denials and nothing else.
        var log = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("kafka.authorizer.logger");
        log.setLevel(Level.INFO);
        log.addAppender(appender);
    }

    @Override
    public void close() {
        kafka.close();
        nodes.forEach(EmbeddedBroker::close);
    }
}
