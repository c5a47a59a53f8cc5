package dev.jetlane.pipelines;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes one line of the stack trace that Jet keeps of a failed job. */
public final class FailureText {
    private static final int MAX_LENGTH = 400;
    private static final String CAUSE = "Caused by: ";
    private static final Pattern STAGE = Pattern.compile("Exception in \\w+\\{pipeline [^/]+/(.+?)#\\d+}");
    private static final Pattern USERS_FRAME = Pattern.compile(
            "\\s+at (?:[^/ ]*/)*(?!java\\.|jdk\\.|sun\\.|com\\.hazelcast\\.|org\\.apache\\.kafka\\.|dev\\.jetlane\\.(?:pipelines|internals|cluster|state|binding)\\.)[^/( ]+\\(([^():]+:\\d+)\\).*");

    private FailureText() {}

    /** The innermost exception, the line that threw it where that is not a library's, and the stage. */
    public static String of(String trace) {
        List<String> lines = trace.lines()
                .dropWhile(line -> line.equals("Execution failure:"))
                .toList();
        int root = 0;
        for (int i = 0; i < lines.size(); i++) {
            root = lines.get(i).startsWith(CAUSE) ? i : root;
        }
        String cause =
                lines.isEmpty() ? "" : lines.get(root).replace(CAUSE, "").replace("dev.jetlane.state.JobFailure: ", "");
        String place = lines.stream()
                .skip(root)
                .map(USERS_FRAME::matcher)
                .filter(Matcher::matches)
                .map(frame -> ", at " + frame.group(1))
                .findFirst()
                .orElse("");
        Matcher stage = STAGE.matcher(trace);
        return cause.substring(0, Math.min(cause.length(), MAX_LENGTH))
                + place
                + (stage.find() ? ", in the stage '%s'".formatted(stage.group(1)) : "");
    }
}
