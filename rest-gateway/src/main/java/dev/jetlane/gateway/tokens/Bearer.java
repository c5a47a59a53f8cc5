package dev.jetlane.gateway.tokens;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A token as a request brought it. A browser's {@code EventSource} can set no header, so a live read may have it in the
 * query instead, as RFC 6750 allows.
 */
public record Bearer(String text, boolean inUrl) {
    private static final String SCHEME = "Bearer ";
    private static final String PARAMETER = "access_token=";

    public static boolean isLiveRead(String method, @Nullable String accept) {
        return accept != null
                && method.equals("GET")
                && accept.toLowerCase(Locale.ROOT).contains("text/event-stream");
    }

    /** The header comes first. The query is null unless the request {@linkplain #isLiveRead is a live read}. */
    public static @Nullable Bearer of(@Nullable String authorization, @Nullable String query) {
        if (authorization != null && authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return new Bearer(authorization.substring(SCHEME.length()).strip(), false);
        } else if (query == null) {
            return null;
        }
        return Stream.of(query.split("&"))
                .filter(pair -> pair.startsWith(PARAMETER))
                .map(pair -> new Bearer(decode(pair.substring(PARAMETER.length())), true))
                .findFirst()
                .orElse(null);
    }

    /** The query as a handler may see it. */
    public static String without(String query) {
        return Stream.of(query.split("&"))
                .filter(pair -> !pair.startsWith(PARAMETER))
                .collect(Collectors.joining("&"));
    }

    /** Leaves out the token. */
    @Override
    public String toString() {
        return "a bearer token";
    }

    private static String decode(String encoded) {
        try {
            return URLDecoder.decode(encoded, UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return encoded;
        }
    }
}
