package dev.jetlane.gateway.topics;

import dev.jetlane.gateway.http.Bodies;
import dev.jetlane.refusal.Refused;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.time.Duration;

/** Reads the parts of a request that several of these controllers share. */
final class Inputs {
    private Inputs() {}

    /** A JSON body that may be left out. */
    static <T> T json(HttpServletRequest request, Class<T> type, T absent) throws IOException {
        byte[] body = Bodies.read(request, Bodies.MAX_JSON_BYTES);
        return body.length == 0 ? absent : Bodies.json(body, type);
    }

    /** A longer wait is cut short, which a caller that polls cannot tell from a quiet topic. */
    static Duration seconds(double wait, Duration longest) {
        if (Double.isNaN(wait) || wait < 0) {
            throw Refused.invalid("'wait' cannot be %s; give 0 or more seconds", wait);
        }
        return Duration.ofMillis(Math.min(longest.toMillis(), (long) (wait * 1000)));
    }
}
