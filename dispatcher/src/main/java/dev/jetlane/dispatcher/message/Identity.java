package dev.jetlane.dispatcher.message;

import dev.jetlane.api.Caller;
import java.util.Map;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/**
 * A {@link Caller} as it travels, so that only a handler that asks for it pays for parsing the claims.
 *
 * @param name empty where the caller is unknown
 * @param claims a JSON object, or empty where there are none
 */
public record Identity(String name, String claims) {
    public static final Identity UNKNOWN = new Identity("", "");

    private static final TypeReference<Map<String, Object>> CLAIMS = new TypeReference<>() {};

    public static Identity of(Caller caller) {
        return new Identity(
                caller.name(),
                caller.claims().isEmpty() ? "" : JsonMapper.shared().writeValueAsString(caller.claims()));
    }

    public boolean isKnown() {
        return !name.isEmpty();
    }

    public boolean isUser() {
        return !claims.isEmpty();
    }

    public Caller toCaller() {
        return new Caller(name, isUser() ? JsonMapper.shared().readValue(claims, CLAIMS) : Map.of());
    }
}
