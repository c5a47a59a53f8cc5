package dev.jetlane.gateway.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.http.HttpResponse;
import java.util.Optional;
import java.util.stream.Collectors;

/** The reader's end of a live read. */
final class EventReader implements AutoCloseable {
    private final HttpResponse<InputStream> response;
    private final BufferedReader lines;

    EventReader(HttpResponse<InputStream> response) {
        this.response = response;
        lines = new BufferedReader(new InputStreamReader(response.body(), UTF_8));
    }

    int status() {
        return response.statusCode();
    }

    Optional<String> header(String name) {
        return response.headers().firstValue(name);
    }

    /** The next event's lines, with single quotes, joined by spaces; empty once the stream has ended. */
    String next() {
        return lines.lines()
                .dropWhile(line -> line.isEmpty() || line.equals(":"))
                .takeWhile(line -> !line.isEmpty())
                .collect(Collectors.joining(" "))
                .replace('"', '\'');
    }

    EventReader synced() {
        for (String event = next(); !event.startsWith("event: synced"); event = next()) {
            assertThat(event)
                    .as("an event of a stream with status %d", status())
                    .isNotEmpty();
        }
        return this;
    }

    @Override
    public void close() throws IOException {
        response.body().close();
    }
}
