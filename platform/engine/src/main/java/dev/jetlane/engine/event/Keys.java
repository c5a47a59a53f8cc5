package dev.jetlane.engine.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.binding.Unreadable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** What a row's key may be, and which shard owns it. */
public final class Keys {
    private static final int MAX_BYTES = 1024;
    private static final int MIX = 0x5bd1e995;
    private static final int SEED = 0x9747b28c;

    private Keys() {}

    /** Throws {@link Unreadable} for text that cannot be a key. */
    public static String requireUsable(String key) {
        if (key.isEmpty() || (key.length() > MAX_BYTES / 3 && key.getBytes(UTF_8).length > MAX_BYTES)) {
            throw new Unreadable(
                    "The key has %d bytes; it must have 1 to %d".formatted(key.getBytes(UTF_8).length, MAX_BYTES));
        }
        for (int i = 0; i < key.length(); i++) {
            if (Character.isSurrogate(key.charAt(i)) && !UTF_8.newEncoder().canEncode(key)) {
                throw new Unreadable("The key is not valid Unicode");
            }
        }
        return key;
    }

    /**
     * Agrees with the Java producer's partitioner (MurmurHash2), so that a record that was keyed by its row's key is read
     * beside its shard. It decides where states are stored, so it must never change.
     */
    public static int shardOf(String key, int shards) {
        byte[] bytes = key.getBytes(UTF_8);
        var words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int whole = bytes.length & ~3;
        int hash = SEED ^ bytes.length;
        for (int at = 0; at < whole; at += Integer.BYTES) {
            int word = words.getInt(at) * MIX;
            hash = (hash * MIX) ^ ((word ^ (word >>> 24)) * MIX);
        }
        for (int at = whole; at < bytes.length; at++) {
            hash ^= Byte.toUnsignedInt(bytes[at]) << (Byte.SIZE * (at - whole));
        }
        hash = whole == bytes.length ? hash : hash * MIX;
        hash = (hash ^ (hash >>> 13)) * MIX;
        return ((hash ^ (hash >>> 15)) & Integer.MAX_VALUE) % shards;
    }
}
