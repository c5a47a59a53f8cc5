package dev.jetlane.cluster.jars;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.refusal.Refused;
import dev.jetlane.state.Broker;
import dev.jetlane.state.Records;
import dev.jetlane.state.Signer;
import dev.jetlane.state.Topics;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/**
 * Keeps each deployed jar in a topic of its own, so that deleting the topic frees its space. Settings may hold
 * passwords, so they are encrypted.
 */
public final class JarStore {
    private static final String TOPIC_PREFIX = "jar.1.";
    private static final int CHUNK_BYTES = 512 << 10;
    private static final int NONCE_BYTES = 12;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Broker broker;

    public JarStore(Broker broker) {
        this.broker = broker;
    }

    /** Leaves nothing behind where it fails. */
    public StoredJar store(Path file, String hash, Map<String, String> settings, @Nullable String version) {
        String topic = prefix() + System.currentTimeMillis() + "." + Long.toHexString(RANDOM.nextLong());
        broker.topics().create(topic, 1, Topics.KEPT);
        Signer signer = broker.signer(topic);
        Producer<byte[], byte[]> producer = broker.producer(Map.of("linger.ms", 0, "max.block.ms", 10_000));
        try (InputStream in = Files.newInputStream(file)) {
            int chunks = 0;
            for (byte[] chunk = in.readNBytes(CHUNK_BYTES); chunk.length > 0; chunk = in.readNBytes(CHUNK_BYTES)) {
                broker.topics().await(producer.send(signer.sign(0, key(chunks++), chunk)));
            }
            return new StoredJar(hash, topic, chunks, seal(settings), version);
        } catch (IOException | KafkaException e) {
            delete(List.of(topic));
            throw Refused.unavailable("The jar could not be stored: %s", e.getMessage());
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    /** Writes the jar to the file. Records that are forged or repeated are passed over. */
    void fetch(StoredJar jar, Path file) throws IOException {
        Signer signer = broker.signer(jar.topic());
        var next = new AtomicInteger();
        try (OutputStream out = Files.newOutputStream(file)) {
            Records.read(broker, new TopicPartition(jar.topic(), 0), 0, record -> {
                if (signer.isGenuine(record) && Arrays.equals(record.key(), key(next.get()))) {
                    write(out, record.value());
                    next.incrementAndGet();
                }
                return next.get() < jar.chunks();
            });
        }
        if (next.get() < jar.chunks()) {
            throw new IOException("The topic %s has lost part of its jar".formatted(jar.topic()));
        }
    }

    public void delete(Collection<String> topics) {
        broker.topics().delete(topics);
    }

    /** The topics of all jars in the broker, whole or not. */
    public List<String> stored() {
        var name = Pattern.compile(Pattern.quote(prefix()) + "\\d{1,18}\\.\\p{XDigit}+");
        return broker.topics().await(broker.admin().listTopics().names()).stream()
                .filter(name.asMatchPredicate())
                .toList();
    }

    public Map<String, String> settings(StoredJar jar) {
        byte[] sealed = Base64.getDecoder().decode(jar.settings());
        byte[] json = crypt(
                Cipher.DECRYPT_MODE,
                Arrays.copyOf(sealed, NONCE_BYTES),
                Arrays.copyOfRange(sealed, NONCE_BYTES, sealed.length));
        return JsonMapper.shared().readValue(json, new TypeReference<>() {});
    }

    private String seal(Map<String, String> settings) {
        byte[] nonce = new byte[NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        byte[] secret = crypt(Cipher.ENCRYPT_MODE, nonce, JsonMapper.shared().writeValueAsBytes(settings));
        return Base64.getEncoder()
                .encodeToString(ByteBuffer.allocate(NONCE_BYTES + secret.length)
                        .put(nonce)
                        .put(secret)
                        .array());
    }

    private byte[] crypt(int mode, byte[] nonce, byte[] input) {
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            var key = new SecretKeySpec(broker.secret().derive("deploy settings"), "AES");
            cipher.init(mode, key, new GCMParameterSpec(128, nonce));
            return cipher.doFinal(input);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Cannot encrypt or decrypt the settings of a deploy", e);
        }
    }

    private String prefix() {
        return broker.namespace().ownTopic(TOPIC_PREFIX);
    }

    private static byte[] key(int chunk) {
        return Integer.toString(chunk).getBytes(UTF_8);
    }

    private static void write(OutputStream out, byte[] chunk) {
        try {
            out.write(chunk);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
