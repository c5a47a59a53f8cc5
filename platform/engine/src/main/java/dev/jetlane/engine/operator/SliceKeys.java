package dev.jetlane.engine.operator;

import dev.jetlane.api.Key;
import java.time.Instant;

/** Names a key at a time, as the rows of a window are named. */
public final class SliceKeys {
    private SliceKeys() {}

    static String of(String key, Instant time) {
        return Key.of(key, time);
    }

    /** The events' key. Text that is no such name stands for itself. */
    public static String keyIn(String name) {
        int end = name.indexOf('/');
        return end < 0 ? name : name.substring(0, end).replace("%2F", "/").replace("%25", "%");
    }
}
