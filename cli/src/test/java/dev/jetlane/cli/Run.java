package dev.jetlane.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.List;

/** One command run in this process, with what it printed. */
public record Run(int exit, String out, String err) {
    public static Run of(String... arguments) {
        return withInput(new byte[0], arguments);
    }

    public static Run withInput(byte[] input, String... arguments) {
        InputStream realIn = System.in;
        PrintStream realOut = System.out;
        PrintStream realErr = System.err;
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        try {
            System.setIn(new ByteArrayInputStream(input));
            System.setOut(new PrintStream(out, true, UTF_8));
            System.setErr(new PrintStream(err, true, UTF_8));
            return new Run(Jetlane.execute(arguments), out.toString(UTF_8), err.toString(UTF_8));
        } finally {
            System.setIn(realIn);
            System.setOut(realOut);
            System.setErr(realErr);
        }
    }

    public List<String> lines() {
        assertThat(exit).as(err).isZero();
        return out.lines().toList();
    }

    /** The one message of a command that failed and printed no result. */
    public String failure() {
        assertThat(exit).as(out).isNotZero();
        assertThat(out).isEmpty();
        assertThat(err).hasLineCount(1);
        return err.strip();
    }
}
