package dev.jetlane.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import java.security.MessageDigest;

/** Tells what a bearer token allows. Comparing takes the same time however much of a guess is right. */
public final class Tokens {
    private static final String SCHEME = "Bearer ";

    private final byte[] admin;
    private final byte[] data;
    private final SessionCheck sessions;

    public Tokens(String admin, String data, SessionCheck sessions) {
        this.admin = admin.getBytes(UTF_8);
        this.data = data.getBytes(UTF_8);
        this.sessions = sessions;
    }

    public Access accessOf(HttpServletRequest request) {
        String header = request.getHeader("Authorization");
        return header != null && header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                ? accessOf(header.substring(SCHEME.length()).strip())
                : Access.NONE;
    }

    public Access accessOf(String bearer) {
        byte[] given = bearer.getBytes(UTF_8);
        if (MessageDigest.isEqual(given, data)) {
            return Access.DATA;
        }
        return MessageDigest.isEqual(given, admin) || sessions.isAdmin(bearer) ? Access.ADMIN : Access.NONE;
    }
}
