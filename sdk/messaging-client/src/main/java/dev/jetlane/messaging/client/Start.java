package dev.jetlane.messaging.client;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;

/** Where reading starts: at the first record whose timestamp is at or after a time. */
public record Start(Instant time) {
    /** The oldest record that the topic still holds. */
    public static final Start EARLIEST = new Start(Instant.MIN);
    /** The next record to be published. */
    public static final Start LATEST = new Start(Instant.MAX);

    /** Reads {@code earliest}, {@code latest}, ISO-8601 with a zone, or epoch milliseconds. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Start parse(String text) {
        String word = text.strip().toLowerCase(Locale.ROOT);
        if (word.equals("earliest") || word.equals("latest")) {
            return word.equals("earliest") ? EARLIEST : LATEST;
        }
        // Fewer digits would be seconds, and would silently mean "earliest".
        if (word.matches("\\d{12,15}")) {
            return new Start(Instant.ofEpochMilli(Long.parseLong(word)));
        }
        try {
            return new Start(ZonedDateTime.parse(text.strip()).toInstant());
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(
                    "'%s' is not a start; use earliest, latest, epoch milliseconds, or a time with a zone such as %s"
                            .formatted(text, "2026-05-01T09:00:00Z"),
                    e);
        }
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Start parse(long epochMillis) {
        return parse(Long.toString(epochMillis));
    }

    @JsonValue
    @Override
    public String toString() {
        if (equals(EARLIEST)) {
            return "earliest";
        }
        return equals(LATEST) ? "latest" : time.toString();
    }
}
