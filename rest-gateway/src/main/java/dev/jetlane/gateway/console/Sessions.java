package dev.jetlane.gateway.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import dev.jetlane.gateway.http.SessionCheck;
import dev.jetlane.state.Secret;
import dev.jetlane.threads.SteadyClock;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One-use codes, and the sessions that they are traded for. Both work at every gateway. A session is its own expiry
 * time, signed; the signature covers the admin token, so changing that token ends all sessions.
 */
public final class Sessions implements SessionCheck {
    static final Duration CODE_LIFE = Duration.ofMinutes(15);

    private static final Duration SESSION_LIFE = Duration.ofHours(12);
    private static final Pattern SESSION = Pattern.compile("session1\\.(\\d{1,18})\\..+");
    private static final String CODES = "jetlane.console-codes";
    private static final int CODE_BYTES = 18;
    private static final Base64.Encoder TEXT = Base64.getUrlEncoder().withoutPadding();

    private final SecureRandom random = new SecureRandom();
    private final HazelcastInstance hazelcast;
    private final Secret secret;
    private final String adminToken;

    public Sessions(HazelcastInstance hazelcast, Secret secret, String adminToken) {
        this.hazelcast = hazelcast;
        this.secret = secret;
        this.adminToken = adminToken;
    }

    String newCode() {
        byte[] bytes = new byte[CODE_BYTES];
        random.nextBytes(bytes);
        String code = TEXT.encodeToString(bytes);
        codes().set(sign("code", code), true, CODE_LIFE.toSeconds(), TimeUnit.SECONDS);
        return code;
    }

    /** A session token, or empty for a code that is unknown, used or expired. */
    Optional<String> redeem(String code) {
        return Optional.ofNullable(codes().remove(sign("code", code)))
                .map(present -> session(now().plus(SESSION_LIFE).getEpochSecond()));
    }

    @Override
    public boolean isAdmin(String bearer) {
        Matcher parts = SESSION.matcher(bearer);
        if (!parts.matches()) {
            return false;
        }
        long expiry = Long.parseLong(parts.group(1));
        return expiry > now().getEpochSecond()
                && MessageDigest.isEqual(bearer.getBytes(UTF_8), session(expiry).getBytes(UTF_8));
    }

    String session(long expiry) {
        return "session1." + expiry + "." + sign("session", Long.toString(expiry));
    }

    private static Instant now() {
        return Instant.ofEpochMilli(SteadyClock.SYSTEM.millis());
    }

    /** Holds only the codes' signatures, so that access to the map is not access to the console. */
    private IMap<String, Boolean> codes() {
        return hazelcast.getMap(CODES);
    }

    private String sign(String kind, String text) {
        return TEXT.encodeToString(secret.derive(String.join("\n", "console", kind, adminToken, text)));
    }
}
