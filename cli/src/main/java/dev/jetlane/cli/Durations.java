package dev.jetlane.cli;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads durations as people type them. */
final class Durations {
    private static final Pattern SHORT = Pattern.compile("([0-9]{1,9}) ?(ms|s|m|h|d)?");

    private Durations() {}

    /** A bare number is seconds. */
    static Duration parse(String text) {
        Matcher match = SHORT.matcher(text.toLowerCase(Locale.ROOT));
        if (match.matches()) {
            ChronoUnit unit = switch (Objects.requireNonNullElse(match.group(2), "s")) {
                case "ms" -> ChronoUnit.MILLIS;
                case "m" -> ChronoUnit.MINUTES;
                case "h" -> ChronoUnit.HOURS;
                case "d" -> ChronoUnit.DAYS;
                default -> ChronoUnit.SECONDS;
            };
            return Duration.of(Long.parseLong(match.group(1)), unit);
        }
        try {
            return Duration.parse(text);
        } catch (DateTimeParseException e) {
            throw new TypeConversionException(
                    "'%s' is not a duration such as 250ms, 30s, 5m, 2h or 7d".formatted(text));
        }
    }
}
