package dev.jetlane.cli.publish;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers as spreadsheets write them, and tells them from codes that only look like numbers. */
final class Numbers {
    /** Longer whole numbers are codes, and JSON readers that use doubles would round them. */
    private static final int MAX_DIGITS = 15;

    private static final int MAX_LENGTH = 60;
    private static final Pattern WITH_POINT = written(",", "\\.");
    private static final Pattern WITH_COMMA = written("\\.", ",");
    private static final Pattern CURRENCY = Pattern.compile("(?:(?<![0-9])|\\h?(?=.\\)?$))(\\p{Sc})\\h?");
    private static final Pattern PHONE_OR_CODE = Pattern.compile("\\+[0-9 ]{7,}|[0-9]{" + (MAX_DIGITS + 1) + ",}");

    /**
     * A number as JSON writes it, for each decimal mark with which the text is one.
     *
     * @param fraction whether the text cannot be a whole number
     * @param currency the sign that stood beside it, or nothing
     */
    record Reading(@Nullable String withPoint, @Nullable String withComma, boolean fraction, String currency) {
        @Nullable
        String with(CsvOptions.DecimalMark mark) {
            return mark == CsvOptions.DecimalMark.POINT ? withPoint : withComma;
        }
    }

    private Numbers() {}

    /** An exponent needs a sign or a fraction before it, since 12E3 is more often a code. */
    private static Pattern written(String thousands, String mark) {
        return Pattern.compile("([-+]?)(0|[1-9][0-9]*|[1-9][0-9]{0,2}(?:[" + thousands + "'’\\h][0-9]{3})+|(?=" + mark
                + "))" + "(?:" + mark + "([0-9]+)([eE][-+]?[0-9]{1,3})?|([eE][-+][0-9]{1,3}))?");
    }

    /** Null for text that is no number. */
    static @Nullable Reading read(String cell) {
        if (cell.isEmpty()
                || cell.length() > MAX_LENGTH
                || Character.isLetter(cell.charAt(0))
                || Character.isLetter(cell.charAt(cell.length() - 1))) {
            return null;
        }
        Reading plain = readPlain(cell);
        if (plain != null
                || cell.indexOf(':') > 0
                || PHONE_OR_CODE.matcher(cell).matches()) {
            return plain;
        }
        Matcher money = CURRENCY.matcher(cell);
        String currency = money.find() ? money.group(1) : "";
        String signed = withLeadingSign(money.replaceFirst("").replace('−', '-'));
        String withPoint = asJson(WITH_POINT.matcher(signed));
        String withComma = asJson(WITH_COMMA.matcher(signed));
        if (withPoint == null && withComma == null) {
            return null;
        }
        return new Reading(
                withPoint,
                withComma,
                (withPoint == null || withPoint.contains(".")) && (withComma == null || withComma.contains(".")),
                currency);
    }

    /** Nearly every number is like -12 or 3.25, and needs no pattern. */
    private static @Nullable Reading readPlain(String cell) {
        int start = cell.charAt(0) == '-' ? 1 : 0;
        int end = digitsEnd(cell, start);
        if (end == start || (cell.charAt(start) == '0' && end > start + 1)) {
            return null;
        }
        if (end == cell.length()) {
            return end - start <= MAX_DIGITS ? new Reading(cell, cell, false, "") : null;
        }
        int decimals = cell.length() - end - 1;
        boolean plain = cell.charAt(end) == '.' && decimals > 0 && digitsEnd(cell, end + 1) == cell.length();
        if (!plain) {
            return null;
        }
        boolean couldBeThousands = decimals == 3 && end - start <= 3 && cell.charAt(start) != '0';
        return new Reading(cell, couldBeThousands ? cell.replace(".", "") : null, !couldBeThousands, "");
    }

    private static int digitsEnd(String text, int from) {
        int at = from;
        while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            at++;
        }
        return at;
    }

    /** Accounts write a negative number as (5) or 5-. */
    private static String withLeadingSign(String cell) {
        if (cell.startsWith("(") && cell.endsWith(")")) {
            return "-" + cell.substring(1, cell.length() - 1);
        }
        return cell.endsWith("-") ? "-" + cell.substring(0, cell.length() - 1) : cell;
    }

    private static @Nullable String asJson(Matcher number) {
        if (!number.matches() || (number.group(2).isEmpty() && number.group(3) == null)) {
            return null;
        }
        var json = new StringBuilder(number.group(1).equals("-") ? "-" : "");
        number.group(2).chars().filter(Character::isDigit).forEach(json::appendCodePoint);
        json.append(number.group(2).isEmpty() ? "0" : "").append(number.group(3) == null ? "" : "." + number.group(3));
        return json.append(requireNonNullElse(number.group(4), requireNonNullElse(number.group(5), "")))
                .toString();
    }
}
