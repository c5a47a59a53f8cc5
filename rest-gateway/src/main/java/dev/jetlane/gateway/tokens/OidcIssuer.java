package dev.jetlane.gateway.tokens;

import java.util.regex.Pattern;

/**
 * The OpenID Connect provider whose access tokens services take.
 *
 * @param audience what a token's {@code aud} must include
 */
public record OidcIssuer(String url, String audience) {
    private static final Pattern URL = Pattern.compile("https?://[\\w.\\[\\]:-]+(/[\\w.~%/:@+-]*)?");

    public OidcIssuer {
        if (!URL.matcher(url).matches()) {
            throw new IllegalArgumentException(
                    "'%s' is not an issuer's URL; write it like https://login.example.com/realms/shop".formatted(url));
        }
        if (audience.isBlank()) {
            throw new IllegalArgumentException(
                    "The audience is blank; give the name that the issuer puts into tokens for this installation");
        }
    }
}
