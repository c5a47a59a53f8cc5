package dev.jetlane.gateway.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;
import tools.jackson.databind.json.JsonMapper;

/** Spells events in the text/event-stream format. */
final class EventBuffer {
    static final Map<String, String> HEADERS = Map.of(
            "Content-Type", "text/event-stream;charset=utf-8", "Cache-Control", "no-store", "X-Accel-Buffering", "no");

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    /** The id is the key, percent-encoded so that no key can end a line. A null row is a deletion. */
    void row(String key, byte @Nullable [] row) {
        write("id: " + UriUtils.encode(key, UTF_8) + (row == null ? "\nevent: delete\n" : "\n"));
        data(row == null ? JsonMapper.shared().writeValueAsBytes(Map.of("key", key)) : row);
    }

    /** A service has refused or failed. Not named {@code error}, which an {@code EventSource} uses for its connection. */
    void problem(byte[] json) {
        write("event: problem\n");
        data(json);
    }

    /** All rows follow again; any that is not among them has gone. */
    void reset() {
        write("event: reset\ndata: {}\n\n");
    }

    /** Every current row has been sent. */
    void synced() {
        write("event: synced\ndata: {}\n\n");
    }

    void heartbeat() {
        write(":\n\n");
    }

    int size() {
        return bytes.size();
    }

    byte[] toBytes() {
        return bytes.toByteArray();
    }

    private void data(byte[] json) {
        byte[] line = json.clone();
        for (int i = 0; i < line.length; i++) {
            // In JSON these two can only be white space.
            line[i] = line[i] == '\n' || line[i] == '\r' ? (byte) ' ' : line[i];
        }
        write("data: ");
        bytes.writeBytes(line);
        write("\n\n");
    }

    private void write(String text) {
        bytes.writeBytes(text.getBytes(UTF_8));
    }
}
