package dev.jetlane.engine.operator;

import dev.jetlane.api.Slice;
import java.time.Instant;

/** How a window cuts time, in milliseconds. A slice is named by its start. */
public record Slicing(long size, long step, long lateness) {
    long newestSliceOf(long time) {
        return time - time % step;
    }

    boolean covers(long start, long time) {
        return start + size > time;
    }

    long closesAt(long start) {
        return start + size + lateness;
    }

    /** The start of the newest slice that is closed under the watermark. */
    public long lastClosed(long watermark) {
        return watermark == Long.MIN_VALUE ? Long.MIN_VALUE : watermark - size - lateness;
    }

    Slice slice(String key, long start) {
        return new Slice(key, Instant.ofEpochMilli(start), Instant.ofEpochMilli(start + size));
    }
}
