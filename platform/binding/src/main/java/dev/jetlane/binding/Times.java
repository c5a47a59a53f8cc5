package dev.jetlane.binding;

import dev.jetlane.api.spec.TimeRules;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads times as events carry them, and refuses those whose meaning would be a guess. */
public final class Times {
    /** March 1973 in milliseconds, and the year 5138 in seconds: a smaller number is taken to be seconds. */
    private static final long LEAST_MILLIS = 100_000_000_000L;

    /** The start of the year 10000. No epoch number may mean a time this far from 1970. */
    private static final long END_MILLIS = 253_402_300_800_000L;

    /** Around the year 2600 in milliseconds, where numbers such as 20260301120000 fall. */
    private static final long DIGITS_FROM = 19_000_000_000_000L;

    private static final long DIGITS_TO = 22_000_000_000_000L;

    private static final String UTC = "0000-00-00T00:00:00.000000000";
    private static final int SECONDS_END = UTC.indexOf('.');
    private static final Pattern NUMBER = Pattern.compile("-?[0-9]+(\\.[0-9]+)?([eE][-+]?[0-9]+)?");
    private static final DateTimeFormatter ISO = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendPattern("[['T'][ ]H:mm[:ss]")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .appendPattern("[ ][XXXXX][XXXX][X]['['VV']']]")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    /** How the reader of a refusal would declare a zone, and a unit. */
    public record Remedies(String zone, String unit) {
        static final Remedies IN_JAVA = new Remedies("declare timeZone in the view", "declare timeUnit in the view");
    }

    private Times() {}

    /**
     * Reads an epoch number or ISO-8601, where a space may stand for the 'T'.
     *
     * @throws Unreadable naming the cause and the remedy
     */
    public static Instant parse(String text, TimeRules rules) {
        return parse(text, rules, Remedies.IN_JAVA);
    }

    public static Instant parse(String text, TimeRules rules, Remedies remedies) {
        try {
            Instant utc = ofUtc(text);
            if (utc != null) {
                return utc;
            }
            return NUMBER.matcher(text).matches()
                    ? ofEpoch(text, rules.unit(), remedies)
                    : ofIso(text, rules.zone(), remedies);
        } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
            throw new Unreadable(
                    "'%s' is not a time; write epoch milliseconds or ISO-8601, such as 2026-03-01T12:00:00Z"
                            .formatted(Unreadable.shown(text)));
        }
    }

    static boolean isMillis(long number, TimeRules rules) {
        return number < DIGITS_FROM
                && (rules.unit() == null
                        ? number >= LEAST_MILLIS
                        : number >= 0 && rules.unit() == TimeUnit.MILLISECONDS);
    }

    /** Like {@link #parse}, and keeps the zone or offset that is written, or else the declared one, or else UTC. */
    static ZonedDateTime zoned(String text, TimeRules rules) {
        Instant time = parse(text, rules);
        ZoneId zone = NUMBER.matcher(text).matches() ? null : ISO.parse(text).query(TemporalQueries.zone());
        return time.atZone(zone != null ? zone : Objects.requireNonNullElse(rules.zone(), ZoneOffset.UTC));
    }

    static LocalDateTime local(String text) {
        TemporalAccessor parsed = iso(text, "a date and time; write one such as 2026-03-01T12:00:00");
        if (parsed.query(TemporalQueries.zone()) != null) {
            throw new Unreadable(
                    "The time '%s' has a zone, which a LocalDateTime would lose; leave it out, or declare an Instant"
                            .formatted(text));
        }
        return dateAndTime(parsed);
    }

    /** Takes 20260301 for the day that it spells, and a midnight for its day. */
    static LocalDate date(String text) {
        LocalDateTime time = dateAndTime(iso(
                text.matches("[0-9]{8}") ? text.replaceAll("(....)(..)(..)", "$1-$2-$3") : text,
                "a date; write one such as 2026-03-01"));
        if (!time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw new Unreadable("'%s' has a time of day, which a LocalDate would lose".formatted(text));
        }
        return time.toLocalDate();
    }

    static Duration duration(String text) {
        try {
            return Duration.parse(text);
        } catch (DateTimeException e) {
            throw new Unreadable(
                    "'%s' is not a duration; write ISO-8601, such as PT90S".formatted(Unreadable.shown(text)));
        }
    }

    private static TemporalAccessor iso(String text, String expected) {
        try {
            return ISO.parse(text);
        } catch (DateTimeException e) {
            throw new Unreadable("'%s' is not %s".formatted(Unreadable.shown(text), expected));
        }
    }

    private static LocalDateTime dateAndTime(TemporalAccessor parsed) {
        return LocalDate.from(parsed)
                .atTime(Objects.requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT));
    }

    /** Reads the commonest spelling many times faster than a formatter does; null for any other. */
    private static @Nullable Instant ofUtc(String text) {
        int last = text.length() - 1;
        if (last < SECONDS_END || last == SECONDS_END + 1 || last > UTC.length() || text.charAt(last) != 'Z') {
            return null;
        }
        for (int i = 0; i < last; i++) {
            char letter = text.charAt(i);
            if (UTC.charAt(i) == '0' ? letter < '0' || letter > '9' : letter != UTC.charAt(i)) {
                return null;
            }
        }
        int nanos = 0;
        for (int i = SECONDS_END + 1; i < UTC.length(); i++) {
            nanos = nanos * 10 + (i < last ? text.charAt(i) - '0' : 0);
        }
        return LocalDateTime.of(
                        pair(text, 0) * 100 + pair(text, 2),
                        pair(text, 5),
                        pair(text, 8),
                        pair(text, 11),
                        pair(text, 14),
                        pair(text, 17),
                        nanos)
                .toInstant(ZoneOffset.UTC);
    }

    private static int pair(String digits, int at) {
        return (digits.charAt(at) - '0') * 10 + digits.charAt(at + 1) - '0';
    }

    private static Instant ofEpoch(String text, @Nullable TimeUnit unit, Remedies remedies) {
        BigDecimal number = Scalar.decimal(text);
        if (unit == null && number.compareTo(BigDecimal.valueOf(LEAST_MILLIS)) < 0) {
            throw new Unreadable("The time %s is so small that it must be seconds; send milliseconds, or %s"
                    .formatted(Unreadable.shown(text), remedies.unit()));
        }
        if (unit == null && number.longValue() >= DIGITS_FROM && number.longValue() < DIGITS_TO) {
            throw new Unreadable(
                    "The time %s looks like the digits of a date; write ISO-8601, such as 2026-03-01T12:00:00Z"
                            .formatted(Unreadable.shown(text)));
        }
        BigDecimal nanos =
                number.multiply(BigDecimal.valueOf((unit == null ? TimeUnit.MILLISECONDS : unit).toNanos(1)));
        if (nanos.abs().movePointLeft(6).compareTo(BigDecimal.valueOf(END_MILLIS)) >= 0) {
            throw new Unreadable("The time %s is too large to be %s; send that unit, or %s"
                    .formatted(
                            Unreadable.shown(text),
                            unit == null ? "milliseconds" : unit.name().toLowerCase(Locale.ROOT),
                            remedies.unit()));
        }
        BigInteger[] secondsAndNanos = nanos.toBigInteger().divideAndRemainder(BigInteger.valueOf(1_000_000_000));
        return Instant.ofEpochSecond(secondsAndNanos[0].longValueExact(), secondsAndNanos[1].longValue());
    }

    private static Instant ofIso(String text, @Nullable ZoneId zone, Remedies remedies) {
        TemporalAccessor parsed = ISO.parse(text);
        if (parsed.isSupported(ChronoField.INSTANT_SECONDS)) {
            return Instant.from(parsed);
        }
        if (zone == null) {
            throw new Unreadable(
                    "The time '%s' has no zone; add Z or an offset, or %s".formatted(text, remedies.zone()));
        }
        return dateAndTime(parsed).atZone(zone).toInstant();
    }
}
