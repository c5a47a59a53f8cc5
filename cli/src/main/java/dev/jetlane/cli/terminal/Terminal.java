package dev.jetlane.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Results go to standard output, and everything else to standard error. Thread-safe. */
public final class Terminal {
    private Terminal() {}

    /** Results are data, so their encoding does not follow the locale. */
    public static void useUtf8() {
        System.setOut(utf8(FileDescriptor.out));
        System.setErr(utf8(FileDescriptor.err));
    }

    private static PrintStream utf8(FileDescriptor stream) {
        return new PrintStream(new BufferedOutputStream(new FileOutputStream(stream), 1 << 16), true, UTF_8);
    }

    /**
     * Prints one line of the result.
     *
     * @throws Failure when nobody reads the output any more, as behind {@code | head}
     */
    public static void line(String text) {
        lines(List.of(text));
    }

    /** Like {@link #line} for each, in one write. */
    public static void lines(List<String> texts) {
        var all = new StringBuilder();
        texts.forEach(text -> all.append(safe(text)).append('\n'));
        System.out.print(all);
        if (System.out.checkError()) {
            throw new Failure("Standard output was closed");
        }
    }

    /** Prints one line that is no part of the result. */
    public static void note(String text) {
        System.err.println(safe(text));
    }

    /** Such as "1 row" and "1,866 rows". */
    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    public static String shortened(String text, int length) {
        return text.length() <= length ? text : text.substring(0, length) + "…";
    }

    public static void json(JsonNode value) {
        lines(pretty(value).lines().toList());
    }

    /** Indented as people write JSON, for files that they edit. */
    public static String pretty(JsonNode value) {
        var printer = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                        .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                        .withObjectEmptySeparator("")
                        .withArrayEmptySeparator(""))
                .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE);
        return JsonMapper.shared().writer().with(printer).writeValueAsString(value);
    }

    /** Prints a failure as one line, followed by its stack trace only where JETLANE_LOG is {@code debug}. */
    public static void report(Throwable failure) {
        note(describe(failure));
        if ("debug".equalsIgnoreCase(System.getenv("JETLANE_LOG"))) {
            var trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            trace.toString().replace("\t", "    ").lines().forEach(Terminal::note);
        }
    }

    private static String describe(Throwable failure) {
        if (failure instanceof NoSuchFileException missing) {
            return missing.getFile() + " does not exist";
        }
        if (failure instanceof AccessDeniedException denied) {
            return "No permission to use " + denied.getFile();
        }
        Throwable cause = failure.getCause();
        String message = failure.getMessage();
        boolean onlyWraps = cause != null && (message == null || message.equals(cause.toString()));
        if (cause != null && onlyWraps) {
            return describe(cause);
        }
        return message == null ? failure.toString() : message;
    }

    /** Writes control characters, and those that reorder a line, as JSON escapes: JSON text keeps its meaning. */
    public static String safe(String text) {
        var safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char letter = text.charAt(i);
            switch (letter) {
                case '\n' -> safe.append("\\n");
                case '\r' -> safe.append("\\r");
                case '\t' -> safe.append("\\t");
                default -> {
                    if (isControl(letter)) {
                        safe.append("\\u").append(HexFormat.of().toHexDigits(letter));
                    } else {
                        safe.append(letter);
                    }
                }
            }
        }
        return safe.toString();
    }

    private static boolean isControl(char letter) {
        return Character.isISOControl(letter)
                || (letter >= 0x2028 && letter <= 0x202e)
                || (letter >= 0x2066 && letter <= 0x2069);
    }
}
