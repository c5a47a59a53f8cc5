package dev.jetlane.gateway.tokens;

import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jose.util.ResourceRetriever;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An issuer's signing keys, found by OpenID Connect discovery. The last ones stay in use while it is down. Nimbus's own cache
 * would block its callers while it fetches, and so hold up good tokens behind one with an unknown key. Thread-safe.
 */
final class IssuerKeys implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(IssuerKeys.class);
    private static final Duration PERIOD = Duration.ofMinutes(1);
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final int TIMEOUT_MILLIS = 3000;
    private static final int MAX_BYTES = 512 << 10;

    private final ResourceRetriever http = new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MAX_BYTES);
    private final String url;
    private final SharedRefresh refresh;
    private volatile Published published;
    private boolean failing;

    /**
     * @param issuer as it spells itself, which may differ from its URL by a last slash
     * @param withdrawals how often a key has gone
     */
    record Published(String issuer, JWKSet keys, int withdrawals) {}

    IssuerKeys(String url) {
        this.url = withoutLastSlash(url);
        published = new Published(url, new JWKSet(), 0);
        refresh = new SharedRefresh("jetlane-issuer", PAUSE, this::fetch);
        refresh.askEvery(PERIOD);
    }

    boolean areOf(String issuer) {
        return withoutLastSlash(issuer).equals(url);
    }

    Published published() {
        return published;
    }

    /** Fails where the issuer does not answer. However many ask, it is asked at most once a second. */
    CompletableFuture<Void> refresh() {
        return refresh.ask();
    }

    @Override
    public void close() {
        refresh.close();
    }

    private void fetch() {
        try {
            Map<String, Object> metadata =
                    JSONObjectUtils.parse(get(URI.create(url + "/.well-known/openid-configuration")));
            String issuer = String.valueOf(metadata.get("issuer"));
            URI keysAt = JSONObjectUtils.getURI(metadata, "jwks_uri");
            if (!areOf(issuer)) {
                throw new IOException("it calls itself %s; give that as --oidc-issuer".formatted(issuer));
            } else if (keysAt == null
                    || !keysAt.toString().matches(url.startsWith("https") ? "https:.*" : "https?:.*")) {
                throw new IOException("its jwks_uri is %s, which is less safe than its own URL".formatted(keysAt));
            }
            JWKSet keys = JWKSet.parse(get(keysAt));
            boolean withdrawn = !keys.getKeys().containsAll(published.keys().getKeys());
            published = new Published(issuer, keys, published.withdrawals() + (withdrawn ? 1 : 0));
            if (failing) {
                LOG.info("The issuer {} answers again", url);
            }
            failing = false;
        } catch (IOException | ParseException | IllegalArgumentException e) {
            if (!failing) {
                LOG.warn(
                        "Cannot read the keys of the issuer {}, so any that are known stay in use: {}",
                        url,
                        e.toString());
            }
            failing = true;
            throw new IllegalStateException(e);
        }
    }

    private String get(URI address) throws IOException {
        return http.retrieveResource(address.toURL()).getContent();
    }

    private static String withoutLastSlash(String url) {
        return url.endsWith("/") ? url.substring(0, url.length() - 1) : url;
    }
}
