package dev.jetlane.api;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Who made a request, as the gateway has checked it. A user's subject can be the same text as a token's name, so decide
 * what a user may see by {@link #subject}.
 *
 * @param name a token's name, which is {@code admin} or {@code data} for the gateway's own two; or a user's subject
 * @param claims all that a signed-in user's access token says, as JSON reads into maps and lists; empty for a token
 */
public record Caller(String name, Map<String, Object> claims) {
    private static final String SUBJECT = "sub";

    public Caller {
        var stated = new TreeMap<>(claims);
        stated.values().removeIf(Objects::isNull);
        claims = Collections.unmodifiableMap(stated);
    }

    public static Caller token(String name) {
        return new Caller(name, Map.of());
    }

    public static Caller user(String subject, Map<String, ?> claims) {
        var all = new TreeMap<String, Object>(claims);
        all.put(SUBJECT, subject);
        return new Caller(subject, all);
    }

    /** The signed-in user's subject; empty for a token. */
    public Optional<String> subject() {
        return claim(SUBJECT);
    }

    /** A claim as text. Read lists and objects from {@link #claims}. */
    public Optional<String> claim(String claim) {
        return Optional.ofNullable(claims.get(claim)).map(Object::toString);
    }
}
