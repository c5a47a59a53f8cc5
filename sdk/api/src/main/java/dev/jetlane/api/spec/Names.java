package dev.jetlane.api.spec;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The rules for names, which end up in map names, topic names, SQL and URLs. Each method returns its argument or throws
 * an {@link IllegalArgumentException} that says what is allowed.
 */
public final class Names {
    private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_-]{0,63}");
    private static final Pattern VERSION = Pattern.compile("[A-Za-z0-9][A-Za-z0-9.-]{0,31}");
    private static final Pattern TOPIC = Pattern.compile("(?!\\.{1,2}$)[A-Za-z0-9._-]{1,249}");
    private static final Set<String> GATEWAY_PATHS = Set.of("api", "console", "actuator");

    private Names() {}

    /** Checks a name; the kind says what is being named, capitalised, such as "View". */
    public static String requireName(String kind, String name) {
        require(NAME, name, kind + " name", "up to 64 letters, digits, '_' and '-', starting with a letter");
        if (name.endsWith("_request") || name.endsWith("_response") || name.equals("router_config")) {
            throw new IllegalArgumentException(
                    "%s name '%s' would collide with a service's maps; choose another".formatted(kind, name));
        }
        return name;
    }

    public static String requireService(String name) {
        if (GATEWAY_PATHS.contains(name.toLowerCase(Locale.ROOT))) {
            throw new IllegalArgumentException(
                    "Service name '%s' is a path of the gateway; choose another".formatted(name));
        }
        return requireName("Service", name);
    }

    public static String requireVersion(String owner, String version) {
        return require(VERSION, version, "In '" + owner + "', version", "up to 32 letters, digits, '.' and '-'");
    }

    public static String requireTopic(String name) {
        return require(TOPIC, name, "Topic name", "up to 249 letters, digits, '.', '_' and '-'");
    }

    private static String require(Pattern pattern, String value, String subject, String rule) {
        if (!pattern.matcher(value).matches()) {
            throw new IllegalArgumentException("%s '%s' is not allowed; use %s".formatted(subject, value, rule));
        }
        return value;
    }
}
