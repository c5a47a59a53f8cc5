package dev.jetlane.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The rules for the headers of a {@link Response}. */
final class ReplyHeaders {
    private static final int MAX_CHARS = 4096;
    private static final int CHARS_BETWEEN = ": \r\n".length();
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9!#$%&'*+.^_`|~-]+");

    /** These frame the reply, say what its body is, or bind the whole origin, which services share with the console. */
    private static final Pattern GATEWAYS = Pattern.compile("(jetlane|access-control|proxy)-.*"
            + "|content-(type|length|encoding|range)|transfer-encoding|connection|keep-alive|upgrade|te|trailer"
            + "|date|server|set-cookie2?|x-content-type-options|strict-transport-security|alt-svc|clear-site-data");

    private ReplyHeaders() {}

    /** An unmodifiable copy whose names match in any letter case, and whose values cannot end a line. */
    static Map<String, String> checked(Map<String, String> headers) {
        if (headers.isEmpty()) {
            return Map.of();
        }
        var checked = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        headers.forEach((name, value) -> checked.put(requireName(name), encode(value)));
        int chars = checked.entrySet().stream()
                .mapToInt(header -> header.getKey().length() + header.getValue().length() + CHARS_BETWEEN)
                .sum();
        if (chars > MAX_CHARS) {
            throw new IllegalArgumentException(
                    "The reply's headers have %,d characters; the limit is %,d. Put the rest in the body"
                            .formatted(chars, MAX_CHARS));
        }
        return Collections.unmodifiableMap(checked);
    }

    private static String requireName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "Header name '%s' is not allowed; use letters, digits and '-'".formatted(encode(name)));
        }
        if (GATEWAYS.matcher(name.toLowerCase(Locale.ROOT)).matches()) {
            throw new IllegalArgumentException("The header '%s' is the gateway's to set; leave it out".formatted(name));
        }
        return name;
    }

    /** Not refused, since a value is often a caller's text, and no caller should be able to make a handler throw. */
    private static String encode(String value) {
        var text = new StringBuilder(value.length());
        for (byte unit : value.getBytes(UTF_8)) {
            if (unit >= ' ' && unit <= '~') {
                text.append((char) unit);
            } else {
                text.append("%%%02X".formatted(unit & 0xff));
            }
        }
        return text.toString();
    }
}
