package dev.jetlane.messaging.client;

import java.io.ByteArrayOutputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.dataformat.cbor.CBORMapper;

/** Calls, answers and checkpoints as bytes: one for the format's version, and then CBOR. */
public final class VersionedCbor {
    public static final String MEDIA_TYPE = "application/vnd.jetlane.exchange";

    private static final int FORMAT = 1;
    private static final CBORMapper CBOR = new CBORMapper();

    private VersionedCbor() {}

    public static byte[] write(Object value) {
        var bytes = new ByteArrayOutputStream(512);
        bytes.write(FORMAT);
        CBOR.writeValue(bytes, value);
        return bytes.toByteArray();
    }

    /** Throws an {@link IllegalArgumentException} for bytes that {@link #write} did not make from this type. */
    public static <T> T read(byte[] bytes, Class<T> type) {
        if (bytes.length == 0 || bytes[0] != FORMAT) {
            throw new IllegalArgumentException(
                    "This %s is not in format %d; use the same version of Jetlane on both sides"
                            .formatted(type.getSimpleName(), FORMAT));
        }
        try {
            return CBOR.readValue(bytes, 1, bytes.length - 1, type);
        } catch (JacksonException e) {
            throw new IllegalArgumentException(
                    "This %s cannot be read: %s".formatted(type.getSimpleName(), e.getOriginalMessage()), e);
        }
    }
}
