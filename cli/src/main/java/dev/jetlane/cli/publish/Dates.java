package dev.jetlane.cli.publish;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads dates and times as spreadsheets write them, and writes them year first. */
final class Dates {
    private static final int MAX_LENGTH = 40;
    private static final String TIME =
            "(?:(?:T|,?\\h+)(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})(?::(?<second>[0-9]{2})(?<part>[.,][0-9]{1,9})?)?\\h*(?<half>[AP]M)?\\h*(?<zone>Z|UTC|[-+][0-9]{2}:?[0-9]{2})?)?";

    /** With points, only the full form is a date: 1.2.10 is a version. */
    private static final List<Pattern> FORMS = Stream.of(
                    "(?<year>[0-9]{4})[-/.](?<a>[0-9]{1,2})[-/.](?<b>[0-9]{1,2})",
                    "(?<a>[0-9]{1,2})[-/](?<b>[0-9]{1,2})[-/](?<year>[0-9]{4}|[0-9]{2})",
                    "(?=[0-9]{2}\\.[0-9]{2}\\.|[0-9.]{4,6}[0-9]{4})(?<b>[0-9]{1,2})\\.(?<a>[0-9]{1,2})\\.(?<year>[0-9]{4}|[0-9]{2})",
                    "(?<b>[0-9]{1,2})[- ](?<a>[a-z]{3,9})\\.?[- ](?<year>[0-9]{4}|[0-9]{2})",
                    "(?<a>[a-z]{3,9})\\.? (?<b>[0-9]{1,2}),? (?<year>[0-9]{4})")
            .map(date -> Pattern.compile(date + TIME, Pattern.CASE_INSENSITIVE))
            .toList();

    /** The one form that does not show which number is the month. In the others, it is 'a'. */
    private static final Pattern EITHER_ORDER = FORMS.get(1);

    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT);

    /** The date in ISO-8601, for each order in which the text is one. */
    record Reading(@Nullable String dayFirst, @Nullable String monthFirst, boolean shortYear) {
        @Nullable
        String with(CsvOptions.DateOrder order) {
            return order == CsvOptions.DateOrder.DMY ? dayFirst : monthFirst;
        }
    }

    private Dates() {}

    static boolean isDate(String cell) {
        return read(cell, null) != null;
    }

    /**
     * Null for text that is no date. With no zone to add, what is in ISO-8601 already stays as it is.
     *
     * @param zone is added to a time that names none
     */
    static @Nullable Reading read(String cell, @Nullable ZoneId zone) {
        if (cell.length() < 6 || cell.length() > MAX_LENGTH) {
            return null;
        }
        if (zone == null && isIso(cell)) {
            return new Reading(cell, cell, false);
        }
        for (Pattern form : FORMS) {
            Matcher date = form.matcher(cell);
            if (date.matches()) {
                String monthFirst = asIso(date, "a", "b", zone);
                String dayFirst = form.equals(EITHER_ORDER) ? asIso(date, "b", "a", zone) : monthFirst;
                return monthFirst == null && dayFirst == null
                        ? null
                        : new Reading(dayFirst, monthFirst, date.group("year").length() == 2);
            }
        }
        return null;
    }

    private static boolean isIso(String cell) {
        return cell.length() >= 10
                && cell.charAt(4) == '-'
                && cell.charAt(7) == '-'
                && Character.isDigit(cell.charAt(0))
                && Character.isDigit(cell.charAt(9))
                && !cell.endsWith("M");
    }

    private static @Nullable String asIso(Matcher date, String monthGroup, String dayGroup, @Nullable ZoneId zone) {
        try {
            LocalDate day = LocalDate.of(
                    year(date.group("year")), month(date.group(monthGroup)), Integer.parseInt(date.group(dayGroup)));
            if (date.group("hour") == null) {
                return day.toString();
            }
            LocalTime time = time(date);
            String local = SECONDS.format(time)
                    + requireNonNullElse(date.group("part"), "").replace(',', '.');
            ZoneId known = date.group("zone") == null
                    ? zone
                    : ZoneId.of(date.group("zone").toUpperCase(Locale.ROOT));
            if (known == null) {
                return day + " " + local;
            }
            return day + "T" + local + known.getRules().getOffset(day.atTime(time));
        } catch (DateTimeException noSuchDate) {
            return null;
        }
    }

    /** Two digits are a year from 1969 to 2068, as in POSIX. */
    private static int year(String digits) {
        int year = Integer.parseInt(digits);
        if (digits.length() > 2) {
            return year;
        }
        return year + (year < 69 ? 2000 : 1900);
    }

    private static int month(String text) {
        if (Character.isDigit(text.charAt(0))) {
            return Integer.parseInt(text);
        }
        String start = text.toUpperCase(Locale.ROOT);
        return Stream.of(Month.values())
                .filter(month -> month.name().startsWith(start))
                .mapToInt(Month::getValue)
                .findFirst()
                .orElse(0);
    }

    private static LocalTime time(Matcher date) {
        int hour = Integer.parseInt(date.group("hour"));
        if (date.group("half") != null) {
            hour = hour % 12 + (date.group("half").equalsIgnoreCase("PM") ? 12 : 0);
        }
        return LocalTime.of(
                hour,
                Integer.parseInt(date.group("minute")),
                Integer.parseInt(requireNonNullElse(date.group("second"), "0")));
    }
}
