package dev.jetlane.gateway.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.views.rows.Row;
import java.io.ByteArrayOutputStream;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;
import tools.jackson.databind.json.JsonMapper;

/** Spells events in the text/event-stream format. */
final class EventBuffer {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    /** The id is the key, percent-encoded so that no key can end a line. A null row is a deletion. */
    void row(String key, @Nullable Row row) {
        write("id: " + UriUtils.encode(key, UTF_8) + (row == null ? "\nevent: delete\ndata: " : "\ndata: "));
        byte[] json = row == null ? JsonMapper.shared().writeValueAsBytes(Map.of("key", key)) : row.json();
        for (int i = 0; i < json.length; i++) {
            // In JSON these two can only be white space.
            json[i] = json[i] == '\n' || json[i] == '\r' ? (byte) ' ' : json[i];
        }
        bytes.writeBytes(json);
        write("\n\n");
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

    private void write(String text) {
        bytes.writeBytes(text.getBytes(UTF_8));
    }
}
