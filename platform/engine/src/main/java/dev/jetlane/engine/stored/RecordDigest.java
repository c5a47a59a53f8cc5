package dev.jetlane.engine.stored;

import dev.jetlane.binding.Frame;
import java.io.Serializable;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Tells one record from others, so that a position can be checked against a topic that may no longer be the same. */
public record RecordDigest(long offset, long timestamp, int checksum) implements Serializable {
    public static RecordDigest of(long offset, long timestamp, byte @Nullable [] key, byte @Nullable [] value) {
        var checksum = new CRC32C();
        Stream.of(key, value).filter(Objects::nonNull).map(Frame::asSent).forEach(checksum::update);
        return new RecordDigest(offset, timestamp, (int) checksum.getValue());
    }

    /** Whether the two are the same record, wherever each stands. */
    public boolean isCopyOf(RecordDigest other) {
        return timestamp == other.timestamp && checksum == other.checksum;
    }
}
