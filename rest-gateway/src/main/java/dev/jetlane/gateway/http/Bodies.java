package dev.jetlane.gateway.http;

import dev.jetlane.refusal.Refused;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.json.JsonMapper;

/** Reads request bodies up to a limit, whatever their {@code Content-Type} says, since {@code curl -d} calls JSON a form. */
public final class Bodies {
    public static final int MAX_JSON_BYTES = 1 << 20;

    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private Bodies() {}

    public static byte[] read(HttpServletRequest request, int limit) throws IOException {
        if (request.getContentLengthLong() > limit) {
            throw tooLarge(limit);
        }
        return read(request.getInputStream(), limit);
    }

    public static <T> T json(HttpServletRequest request, Class<T> type) throws IOException {
        return json(read(request, MAX_JSON_BYTES), type);
    }

    /** A field that the type lacks is refused, so that a misspelt one is not silently ignored. */
    public static <T> T json(byte[] body, Class<T> type) {
        try {
            return required(JSON.readValue(body, type), "The body");
        } catch (JacksonException e) {
            throw Refused.invalid("%s", explain(e));
        }
    }

    public static <T> T required(@Nullable T value, String what) {
        if (value == null) {
            throw Refused.invalid("%s is missing", what);
        }
        return value;
    }

    public static byte[] read(InputStream body, int limit) throws IOException {
        byte[] bytes = body.readNBytes(limit + 1);
        if (bytes.length > limit) {
            throw tooLarge(limit);
        }
        return bytes;
    }

    /** In the caller's terms, with none of our class names. */
    static String explain(JacksonException failure) {
        if (failure instanceof UnrecognizedPropertyException unknown) {
            return "The field '%s' is not one of %s"
                    .formatted(unknown.getPropertyName(), unknown.getKnownPropertyIds());
        } else if (failure.getCause() instanceof IllegalArgumentException refusal) {
            return String.valueOf(refusal.getMessage());
        } else if (failure instanceof DatabindException) {
            return failure.getPath().isEmpty()
                    ? "The body must be a JSON object"
                    : "The field '%s' has a value of the wrong kind"
                            .formatted(failure.getPath().get(0).getPropertyName());
        }
        return "The body is not valid JSON: " + failure.getOriginalMessage();
    }

    private static Refused tooLarge(int limit) {
        return Refused.tooLarge("The body is larger than %d bytes", limit);
    }
}
