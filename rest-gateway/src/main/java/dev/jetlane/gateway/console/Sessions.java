package dev.jetlane.gateway.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import dev.jetlane.gateway.tokens.Grant;
import dev.jetlane.gateway.tokens.SessionCheck;
import dev.jetlane.state.Secret;
import dev.jetlane.threads.SteadyClock;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One-use codes, and the sessions that they are traded for. Both work at every gateway. A session is its expiry
 * and its owner, signed; the signature covers the admin token, so changing that token ends all sessions.
 */
public final class Sessions implements SessionCheck {
    static final Duration CODE_LIFE = Duration.ofMinutes(15);

    private static final Duration SESSION_LIFE = Duration.ofHours(12);
    private static final Pattern SESSION = Pattern.compile("session1\\.((\\d{1,18})\\.(\\d{1,18})\\.([\\w-]+))\\..+");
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

    String newCode(Grant owner) {
        byte[] bytes = new byte[CODE_BYTES];
        random.nextBytes(bytes);
        String code = TEXT.encodeToString(bytes);
        codes().set(sign("code", code), owner.revision() + "." + owner.name(), CODE_LIFE.toSeconds(), TimeUnit.SECONDS);
        return code;
    }

    /** A session token, or empty for a code that is unknown, used or expired. */
    Optional<String> redeem(String code) {
        return Optional.ofNullable(codes().remove(sign("code", code)))
                .map(owner -> signed(SteadyClock.SYSTEM.millis() + SESSION_LIFE.toMillis() + "." + owner));
    }

    @Override
    public Optional<Session> find(String bearer) {
        Matcher parts = SESSION.matcher(bearer);
        if (!parts.matches()
                || !MessageDigest.isEqual(
                        bearer.getBytes(UTF_8), signed(parts.group(1)).getBytes(UTF_8))) {
            return Optional.empty();
        }
        return Optional.of(new Session(parts.group(4), Long.parseLong(parts.group(3)), Long.parseLong(parts.group(2))));
    }

    private String signed(String session) {
        return "session1." + session + "." + sign("session", session);
    }

    /** Holds each code's owner under the code's signature, so that access to the map is not access to the console. */
    private IMap<String, String> codes() {
        return hazelcast.getMap(CODES);
    }

    private String sign(String kind, String text) {
        return TEXT.encodeToString(secret.derive(String.join("\n", "console", kind, adminToken, text)));
    }
}
