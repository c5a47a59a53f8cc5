package dev.jetlane.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The installation's secret, kept outside the broker. It is used only through keys derived from it. */
public final class Secret {
    private static final int MIN_LENGTH = 16;
    private static final String ALGORITHM = "HmacSHA256";

    private final byte[] bytes;

    public Secret(String text) {
        if (text.length() < MIN_LENGTH) {
            throw new IllegalArgumentException(
                    "The secret is too short; use %d characters or more".formatted(MIN_LENGTH));
        }
        bytes = text.getBytes(UTF_8);
    }

    /** A 256-bit key that serves one purpose and says nothing of the secret or of other keys. */
    public byte[] derive(String purpose) {
        return hmac(bytes).doFinal(purpose.getBytes(UTF_8));
    }

    /** HMAC-SHA256 under this key. */
    public static Mac hmac(byte[] key) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has " + ALGORITHM, e);
        }
    }
}
