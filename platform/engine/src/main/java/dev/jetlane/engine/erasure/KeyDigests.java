package dev.jetlane.engine.erasure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.UUID;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Names keys so that only a holder of the secret can tell whether a name is that of some key. One thread at a time. */
public final class KeyDigests {

    private static final String ALGORITHM = "HmacSHA256";
    private static final int HINT_BITS = 24;
    private static final int SPREAD = 0x9e3779b1;

    private final Mac mac;

    public KeyDigests(byte[] secret) {
        try {
            mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret, ALGORITHM));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has " + ALGORITHM, e);
        }
    }

    /** All that is recorded of a key. */
    public Erasure.Subject subject(String key) {
        UUID digest = digest(key);
        return new Erasure.Subject(digest, hint(key) ^ mask(digest));
    }

    UUID digest(String key) {
        mac.update((byte) 'k');
        var bytes = ByteBuffer.wrap(mac.doFinal(key.getBytes(UTF_8)));
        return new UUID(bytes.getLong(), bytes.getLong());
    }

    /** Costs next to nothing, and spares nearly every other key its digest. It is stored, so it must never change. */
    static int hint(String key) {
        return (key.hashCode() * SPREAD) >>> (Integer.SIZE - HINT_BITS);
    }

    int hint(Erasure.Subject subject) {
        return subject.sealedHint() ^ mask(subject.digest());
    }

    private int mask(UUID digest) {
        mac.update((byte) 'h');
        return ByteBuffer.wrap(mac.doFinal(digest.toString().getBytes(UTF_8))).getInt();
    }
}
