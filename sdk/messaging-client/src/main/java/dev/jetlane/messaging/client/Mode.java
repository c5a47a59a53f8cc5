package dev.jetlane.messaging.client;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.Locale;

/** How the consumers of one subscription share its messages. */
public enum Mode {
    /** One consumer gets everything, in log order, through retries too. A second is refused. */
    EXCLUSIVE,
    /** One consumer gets everything, in log order. The others stand by, and the longest-serving takes over. */
    FAILOVER,
    /** Each message goes to any one consumer, in no order. */
    SHARED,
    /** A key is with one consumer at a time, and its messages are handled in order, through retries too. */
    KEY_SHARED;

    @JsonCreator
    public static Mode parse(String text) {
        return Arrays.stream(values())
                .filter(mode -> mode.name().equalsIgnoreCase(text.strip().replace('-', '_')))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "'%s' is not a mode; use exclusive, failover, shared or key_shared".formatted(text)));
    }

    public boolean keepsKeyOrder() {
        return this != SHARED;
    }

    public boolean hasOneActiveConsumer() {
        return this == EXCLUSIVE || this == FAILOVER;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
