package dev.jetlane.internals;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.sql.SqlColumnType;
import java.math.BigDecimal;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/** A top-level field of a JSON row, read as an SQL type with nothing rounded or dropped. */
record JsonColumn(String field, SqlColumnType type) {
    private static final String ESCAPED = "[";
    private static final int SHOWN_LENGTH = 60;

    /** What stands for a field in a mapping. Hazelcast gives dots in a path a meaning. */
    static String pathOf(String field) {
        return field.contains(".") || field.startsWith(ESCAPED)
                ? ESCAPED + URLEncoder.encode(field, UTF_8).replace(".", "%2E")
                : field;
    }

    static JsonColumn at(String path, SqlColumnType type) {
        return new JsonColumn(
                path.startsWith(ESCAPED) ? URLDecoder.decode(path.substring(ESCAPED.length()), UTF_8) : path, type);
    }

    /** Throws {@link IllegalArgumentException} for a text that is not of the column's type. */
    @Nullable
    Object valueOf(@Nullable String text) {
        if (text == null) {
            return null;
        }
        try {
            return switch (type) {
                case VARCHAR -> text;
                case BOOLEAN -> truth(text);
                case TINYINT -> Byte.valueOf(text);
                case SMALLINT -> Short.valueOf(text);
                case INTEGER -> Integer.valueOf(text);
                case BIGINT -> Long.valueOf(text);
                case DECIMAL -> new BigDecimal(text);
                case REAL -> Float.valueOf(text);
                case DOUBLE -> Double.valueOf(text);
                case DATE -> LocalDate.parse(text);
                case TIME -> LocalTime.parse(text);
                case TIMESTAMP -> LocalDateTime.parse(text);
                case TIMESTAMP_WITH_TIME_ZONE -> ZonedDateTime.parse(text).toOffsetDateTime();
                default -> throw new IllegalArgumentException();
            };
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new IllegalArgumentException(
                    "The column '%s' is %s, but a row holds '%s' there"
                            .formatted(field, type, text.substring(0, Math.min(text.length(), SHOWN_LENGTH))),
                    e);
        }
    }

    private static Boolean truth(String text) {
        if (!text.equals("true") && !text.equals("false")) {
            throw new IllegalArgumentException();
        }
        return text.equals("true");
    }
}
