package dev.jetlane.cli.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.cli.terminal.Failure;
import dev.jetlane.cli.terminal.Terminal;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A file of events in one format. Call {@link #check} first. */
interface EventFile {
    /** The gateway's limits, applied here so that it refuses no batch halfway through a file. */
    int MAX_EVENT_BYTES = 1_000_000;

    int MAX_KEY_BYTES = 1024;

    /**
     * Reads the whole file, and returns how many events it holds.
     *
     * @throws Failure naming the first line that is wrong
     */
    long check() throws IOException;

    /** The name under which the events carry their key. */
    @Nullable
    String keyField();

    void copyTo(Batches batches) throws IOException;

    static void checkKey(InputText source, long line, String field, String key) {
        if (key.isBlank()) {
            throw source.fault(line, "The key '%s' is empty".formatted(field));
        }
        if (key.length() > MAX_KEY_BYTES / 3 && key.getBytes(UTF_8).length > MAX_KEY_BYTES) {
            throw source.fault(line, "The key '%s' is longer than %d bytes".formatted(field, MAX_KEY_BYTES));
        }
    }

    static Failure tooLarge(InputText source, long line) {
        return source.fault(line, "The event is larger than %s".formatted(Terminal.count(MAX_EVENT_BYTES, "byte")));
    }
}
