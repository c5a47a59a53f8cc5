package dev.jetlane.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.nio.ByteBuffer;

/** Turns a record's value into an event, for topics that do not carry JSON. A record that it throws on is a dead letter. */
@FunctionalInterface
public interface Decoder<E> extends Serializable {
    E decode(byte[] value) throws Exception;

    /** UTF-8 text. Bytes that are not UTF-8 are refused, not replaced. */
    static Decoder<String> text() {
        return value -> UTF_8.newDecoder().decode(ByteBuffer.wrap(value)).toString();
    }
}
