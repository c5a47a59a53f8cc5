package dev.jetlane.state;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import javax.crypto.Mac;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * Signs the records of one of our own topics, so that the right to write to the broker is not enough to change state.
 * A signature covers the topic, the key and the value. Not thread-safe.
 */
public final class Signer {
    private static final String HEADER = "sig";
    private static final int LENGTH = 16;

    private final String topic;
    private final Mac mac;

    Signer(Secret secret, String topic) {
        this.topic = topic;
        this.mac = Secret.hmac(secret.derive("topic " + topic));
    }

    /** A null value deletes the key. */
    public ProducerRecord<byte[], byte[]> sign(int partition, byte[] key, byte @Nullable [] value) {
        return new ProducerRecord<>(
                topic, partition, key, value, List.of(new RecordHeader(HEADER, digest(key, value))));
    }

    public boolean isGenuine(ConsumerRecord<byte[], byte[]> record) {
        Header signature = record.headers().lastHeader(HEADER);
        return signature != null
                && record.key() != null
                && MessageDigest.isEqual(signature.value(), digest(record.key(), record.value()));
    }

    private byte[] digest(byte[] key, byte @Nullable [] value) {
        mac.update(ByteBuffer.allocate(8)
                .putInt(key.length)
                .putInt(value == null ? -1 : value.length)
                .array());
        mac.update(key);
        return Arrays.copyOf(value == null ? mac.doFinal() : mac.doFinal(value), LENGTH);
    }
}
