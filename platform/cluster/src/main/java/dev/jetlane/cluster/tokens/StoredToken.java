package dev.jetlane.cluster.tokens;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.cluster.control.Section;
import dev.jetlane.cluster.jars.JarContents;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;

/**
 * A named token, without its text. That holds 256 random bits, so a plain hash is enough.
 *
 * @param revision the one that made it, which tells it from an earlier token of the same name
 */
public record StoredToken(
        String name, long revision, String sha256, Scopes scopes, Instant createdAt, String createdBy) {
    /** By name. */
    public static final Section<StoredToken> ALL = new Section<>("tokens", StoredToken.class);

    /** Takes the same time however much of a guess is right. */
    public boolean hasText(String text) {
        return MessageDigest.isEqual(hash(text).getBytes(UTF_8), sha256.getBytes(UTF_8));
    }

    static String hash(String text) {
        return HexFormat.of().formatHex(JarContents.sha256().digest(text.getBytes(UTF_8)));
    }
}
