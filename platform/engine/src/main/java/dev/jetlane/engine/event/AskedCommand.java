package dev.jetlane.engine.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.api.Refusal;
import java.io.Serializable;

/**
 * A caller's request to a key's state.
 *
 * @param id the same for each sending of one command; its answer is kept under it
 * @param name the simple name of the command's class
 */
public record AskedCommand(String id, String key, String name, byte[] json) implements Serializable {
    /** What the id of a command with an {@code Idempotency-Key} begins with. */
    public static final String CALLERS = "key:";

    // The headers of a decided event.
    public static final String NAME_HEADER = "jetlane.command";
    public static final String ID_HEADER = "jetlane.command.id";
    public static final String AUTHOR_HEADER = "jetlane.command.decided-by";

    public static AskedCommand of(String key, String id, boolean repeatable, String name, byte[] json) {
        return new AskedCommand(repeatable ? CALLERS + id : id, key, name, json);
    }

    /** The event as JSON with status 200, or else a sentence for the caller. */
    public record Answer(int status, byte[] body) implements Serializable {
        public static final int DECIDED = 200;

        /** Throws a {@link Refusal} for a 4xx, and {@link IllegalStateException} where the view's code failed. */
        public byte[] event() {
            if (status == DECIDED) {
                return body;
            }
            String detail = new String(body, UTF_8);
            throw status < 500 ? new Refusal(status, detail) : new IllegalStateException(detail);
        }

        public static Answer refusing(int status, String detail) {
            return new Answer(status, detail.getBytes(UTF_8));
        }
    }
}
