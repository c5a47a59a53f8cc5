package dev.jetlane.loadtest.stack;

import java.net.http.HttpResponse;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An HTTP answer. */
public record HttpReply(HttpResponse<String> response) {
    public int status() {
        return response.statusCode();
    }

    public String text() {
        return response.body();
    }

    public JsonNode json() {
        return JsonMapper.shared().readTree(text());
    }

    /** Empty where the header is missing. */
    public String header(String name) {
        return response.headers().firstValue(name).orElse("");
    }

    /** Returns this reply, or throws with its body where it has another status. */
    public HttpReply expect(int status) {
        if (status() != status) {
            throw new IllegalStateException("Expected %d, but %s".formatted(status, this));
        }
        return this;
    }

    /** Like {@link #expect}, for any 2xx status. */
    public HttpReply expectSuccess() {
        return status() / 100 == 2 ? this : expect(200);
    }

    @Override
    public String toString() {
        return "%s %s answered %d %s".formatted(response.request().method(), response.uri(), status(), text());
    }
}
