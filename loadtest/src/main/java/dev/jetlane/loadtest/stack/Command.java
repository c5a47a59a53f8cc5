package dev.jetlane.loadtest.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Runs a program to its end. */
public final class Command {
    private Command() {}

    /** What a program left behind. */
    public record Result(int exit, String out, String err) {
        /** Returns standard output, or throws with standard error where the program failed. */
        public String succeeded() {
            if (exit != 0) {
                throw new IllegalStateException("The command exited with %d: %s%s".formatted(exit, err, out));
            }
            return out;
        }
    }

    public static Result run(String... words) {
        return run(new ProcessBuilder(words));
    }

    public static Result run(ProcessBuilder command) {
        return Unchecked.call(() -> {
            Path out = Files.createTempFile("jetlane", ".out");
            Path err = Files.createTempFile("jetlane", ".err");
            try {
                Process process = command.redirectOutput(out.toFile())
                        .redirectError(err.toFile())
                        .start();
                process.getOutputStream().close();
                if (!process.waitFor(Wait.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                    process.destroyForcibly();
                    throw new AssertionError("%s did not end: %s".formatted(command.command(), text(err)));
                }
                return new Result(process.exitValue(), text(out), text(err));
            } finally {
                Files.delete(out);
                Files.delete(err);
            }
        });
    }

    static String text(Path file) {
        return new String(Unchecked.call(() -> Files.readAllBytes(file)), UTF_8);
    }
}
