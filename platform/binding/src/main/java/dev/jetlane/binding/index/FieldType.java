package dev.jetlane.binding.index;

import static java.util.Objects.requireNonNullElse;

import dev.jetlane.refusal.Refused;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How an indexed field's values are compared. The names are stored. */
public enum FieldType {
    TEXT("text"),
    BOOLEAN("true or false"),
    /** Whole numbers too. Every digit counts. */
    DECIMAL("a number"),
    FLOAT("a number"),
    DOUBLE("a number"),
    /** A date is its midnight, and a time with no zone is in UTC. */
    TIME("a time such as 2026-03-01 or 2026-03-01T12:00:00Z; write a plus as %2B"),
    TIME_OF_DAY("a time of day such as 12:00:00"),
    /** No class says what the field holds, so each value is a number, a time or a text by its spelling. */
    ANY("any value");

    private static final int MAX_DIGITS = 1000;
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*+)(\\.\\d++)?([eE][+-]?\\d{1,9})?");
    private static final DateTimeFormatter TIMES = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendPattern("[['T'][' ']")
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("[XXXXX]['['VV']']]")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private final String expected;

    FieldType(String expected) {
        this.expected = expected;
    }

    /** The type for a boxed class. */
    public static FieldType of(Class<?> type) {
        if (type.isEnum()
                || List.of(String.class, Character.class, UUID.class, Duration.class)
                        .contains(type)) {
            return TEXT;
        } else if (List.of(Byte.class, Short.class, Integer.class, Long.class, BigInteger.class, BigDecimal.class)
                .contains(type)) {
            return DECIMAL;
        } else if (List.of(
                        Instant.class, OffsetDateTime.class, ZonedDateTime.class, LocalDateTime.class, LocalDate.class)
                .contains(type)) {
            return TIME;
        }
        return Map.of(Boolean.class, BOOLEAN, Float.class, FLOAT, Double.class, DOUBLE, LocalTime.class, TIME_OF_DAY)
                .getOrDefault(type, ANY);
    }

    /** A part of an {@link IndexKey}. It never fails, as a row must always be written: what does not fit stays text. */
    public @Nullable Object read(@Nullable String text) {
        Object value = text == null ? null : parse(text);
        return value == null ? text : value;
    }

    /** Like {@link #read}, for a value in a query. */
    Object given(String field, String text) {
        Object value = parse(text);
        if (value == null) {
            throw Refused.invalid("The value of '%s' is '%s'; use %s", field, text, expected);
        }
        return value;
    }

    private @Nullable Object parse(String text) {
        try {
            return switch (this) {
                case TEXT -> text;
                case BOOLEAN -> text.equals("true") || text.equals("false") ? text : null;
                case DECIMAL -> new BigDecimal(text);
                case FLOAT -> Double.valueOf(Float.parseFloat(text));
                case DOUBLE -> Double.valueOf(text);
                case TIME -> time(text);
                case TIME_OF_DAY ->
                    LocalTime.parse(text).atDate(LocalDate.EPOCH).toInstant(ZoneOffset.UTC);
                case ANY -> bySpelling(text);
            };
        } catch (NumberFormatException | DateTimeException e) {
            return this == ANY ? text : null;
        }
    }

    private static Object bySpelling(String text) {
        if (text.length() >= 10 && text.charAt(4) == '-' && text.charAt(7) == '-') {
            return time(text);
        }
        return text.length() <= MAX_DIGITS && NUMBER.matcher(text).matches() ? new BigDecimal(text) : text;
    }

    private static Instant time(String text) {
        TemporalAccessor parsed = TIMES.parse(text);
        return LocalDate.from(parsed)
                .atTime(requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT))
                .toInstant(requireNonNullElse(parsed.query(TemporalQueries.offset()), ZoneOffset.UTC));
    }
}
