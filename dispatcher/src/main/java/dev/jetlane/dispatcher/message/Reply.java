package dev.jetlane.dispatcher.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a call ended. Failures are replies too.
 *
 * @param status as in HTTP: 500 where the handler threw, 503 where nothing could answer, 504 at the deadline
 * @param body the answer, or for a failure a sentence that is fit to show to the caller
 * @param version the version that was asked; empty where the call reached none
 * @param next the key after which the next page starts, where the answer is a page and there are more
 * @param json whether the body is JSON and not plain text
 * @param headers names and values in turn
 */
public record Reply(
        int status, byte[] body, String version, @Nullable String next, boolean json, List<String> headers) {
    public Reply(int status, byte[] body, String version, @Nullable String next, boolean json) {
        this(status, body, version, next, json, List.of());
    }

    public static Reply failure(int status, String version, String detail) {
        return new Reply(status, detail.getBytes(UTF_8), version, null, false);
    }

    /** A 405, with the methods that would be answered. */
    public static Reply wrongMethod(String version, String detail, String allowed) {
        return new Reply(405, detail.getBytes(UTF_8), version, null, false, List.of("Allow", allowed));
    }

    public boolean isSuccess() {
        return status < 400;
    }

    public String text() {
        return new String(body, UTF_8);
    }

    @Override
    public String toString() {
        return status + " " + text();
    }
}
