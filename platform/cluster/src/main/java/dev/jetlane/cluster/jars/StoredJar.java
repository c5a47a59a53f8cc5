package dev.jetlane.cluster.jars;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A jar with the settings of one deploy.
 *
 * @param hash SHA-256 of the jar's entries, so building the same content again gives the same hash
 * @param topic holds its chunks, and belongs to this deploy alone
 * @param settings encrypted
 * @param version what the deploy gave all of its declarations in place of their own
 */
public record StoredJar(
        String hash,
        String topic,
        int chunks,
        String settings,
        @Nullable String version) implements Serializable {
    /** The start of the hash, and something that tells two deploys of one jar apart. */
    String shortName() {
        return hash.substring(0, 12) + "-" + Integer.toHexString(topic.hashCode());
    }
}
