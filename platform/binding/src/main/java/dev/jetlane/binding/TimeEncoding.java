package dev.jetlane.binding;

import dev.jetlane.api.spec.TimeRules;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** The ways in which Avro, Kafka Connect and Debezium write a time as a number. */
public record TimeEncoding(Kind kind, ChronoUnit unit) {
    public enum Kind {
        DATE,
        TIME_OF_DAY,
        INSTANT,
        LOCAL_DATE_TIME,
        DURATION
    }

    public static final Times.Remedies REMEDIES = new Times.Remedies("write it in UTC", "write ISO-8601");

    private static final String DEBEZIUM = "io.debezium.time.";
    private static final String CONNECT = "org.apache.kafka.connect.data.";
    private static final Duration DAY = Duration.ofDays(1);

    /** By Avro's logical type or Connect's name; null for any other. */
    public static @Nullable TimeEncoding named(@Nullable String name) {
        return switch (String.valueOf(name)) {
            case "date", DEBEZIUM + "Date", CONNECT + "Date" -> new TimeEncoding(Kind.DATE, ChronoUnit.DAYS);
            case "time-millis", DEBEZIUM + "Time", CONNECT + "Time" ->
                new TimeEncoding(Kind.TIME_OF_DAY, ChronoUnit.MILLIS);
            case "time-micros", DEBEZIUM + "MicroTime" -> new TimeEncoding(Kind.TIME_OF_DAY, ChronoUnit.MICROS);
            case DEBEZIUM + "NanoTime" -> new TimeEncoding(Kind.TIME_OF_DAY, ChronoUnit.NANOS);
            case "timestamp-millis", CONNECT + "Timestamp" -> new TimeEncoding(Kind.INSTANT, ChronoUnit.MILLIS);
            case "timestamp-micros" -> new TimeEncoding(Kind.INSTANT, ChronoUnit.MICROS);
            case "timestamp-nanos" -> new TimeEncoding(Kind.INSTANT, ChronoUnit.NANOS);
            case "local-timestamp-millis", DEBEZIUM + "Timestamp" ->
                new TimeEncoding(Kind.LOCAL_DATE_TIME, ChronoUnit.MILLIS);
            case "local-timestamp-micros", DEBEZIUM + "MicroTimestamp" ->
                new TimeEncoding(Kind.LOCAL_DATE_TIME, ChronoUnit.MICROS);
            case "local-timestamp-nanos", DEBEZIUM + "NanoTimestamp" ->
                new TimeEncoding(Kind.LOCAL_DATE_TIME, ChronoUnit.NANOS);
            case DEBEZIUM + "MicroDuration" -> new TimeEncoding(Kind.DURATION, ChronoUnit.MICROS);
            case DEBEZIUM + "NanoDuration" -> new TimeEncoding(Kind.DURATION, ChronoUnit.NANOS);
            default -> null;
        };
    }

    /** Debezium's {@code isostring} mode ends even the times of columns with no zone in Z. */
    public static boolean hasFalseZone(@Nullable String name) {
        return name != null && name.startsWith(DEBEZIUM + "Iso");
    }

    /** ISO-8601. A database's time of day may lie outside a day, and is then a duration. */
    public String text(long number) {
        try {
            Duration since = Duration.of(number, unit);
            return switch (kind) {
                case DATE -> LocalDate.ofEpochDay(number).toString();
                case TIME_OF_DAY ->
                    since.isNegative() || since.compareTo(DAY) >= 0
                            ? since.toString()
                            : DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.MIDNIGHT.plus(since));
                case INSTANT -> Instant.EPOCH.plus(since).toString();
                case LOCAL_DATE_TIME ->
                    DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
                            LocalDate.EPOCH.atStartOfDay().plus(since));
                case DURATION -> since.toString();
            };
        } catch (DateTimeException | ArithmeticException e) {
            throw new Unreadable("%d is too large for a time".formatted(number));
        }
    }

    /** Reads ISO-8601. What is finer than the unit is cut off. */
    public long number(String text) {
        try {
            Duration since = switch (kind) {
                case DATE -> Duration.ofDays(Times.date(text).toEpochDay());
                case TIME_OF_DAY -> Duration.ofNanos(LocalTime.parse(text).toNanoOfDay());
                case INSTANT -> sinceEpoch(Times.parse(text, TimeRules.UNDECLARED, REMEDIES));
                case LOCAL_DATE_TIME -> sinceEpoch(Times.local(text).toInstant(ZoneOffset.UTC));
                case DURATION -> Times.duration(text);
            };
            return since.dividedBy(unit.getDuration());
        } catch (DateTimeException | ArithmeticException e) {
            throw new Unreadable("'%s' is no time that fits the schema".formatted(Unreadable.shown(text)));
        }
    }

    private Duration sinceEpoch(Instant time) {
        Instant cut = time.truncatedTo(unit);
        return Duration.ofSeconds(cut.getEpochSecond(), cut.getNano());
    }
}
