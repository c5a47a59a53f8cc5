package dev.jetlane.gateway.tokens;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.JWKMatcher;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.source.ImmutableJWKSet;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import dev.jetlane.api.Caller;
import dev.jetlane.cluster.tokens.Scopes;
import dev.jetlane.dispatcher.message.Identity;
import dev.jetlane.threads.Daemons;
import java.text.ParseException;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks an issuer's signed access tokens with Nimbus, each once, on threads that wait for nothing. Thread-safe. */
final class AccessTokens implements AutoCloseable {
    private static final int CLOCK_SKEW_SECONDS = 5;
    private static final int MAX_WAITING = 4096;
    private static final int MAX_REMEMBERED = 10_000;

    /** Only those with a public key: a shared secret is never ours to know. */
    private static final Set<JWSAlgorithm> ALGORITHMS = Stream.concat(
                    JWSAlgorithm.Family.RSA.stream(), JWSAlgorithm.Family.EC.stream())
            .collect(Collectors.toUnmodifiableSet());

    private final String audience;
    private final IssuerKeys keys;
    private final ExecutorService verifiers;
    private final Map<String, Grant> verified = new ConcurrentHashMap<>();

    AccessTokens(OidcIssuer issuer) {
        audience = issuer.audience();
        keys = new IssuerKeys(issuer.url());
        // However many forgeries come, half the cores stay free for other calls.
        int threads = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
        verifiers = new ThreadPoolExecutor(
                threads,
                threads,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(MAX_WAITING),
                Daemons.named("jetlane-oidc"));
    }

    /** A JWT starts with a JSON object in Base64. */
    static boolean looksLikeOne(String text) {
        return text.startsWith("ey") || text.startsWith("ew");
    }

    CompletableFuture<Grant> check(String text) {
        Grant known = verified.get(text);
        if (known != null && known.validity() == Validity.VALID) {
            return CompletableFuture.completedFuture(known);
        }
        // A full queue fails the result, which the caller takes for a passing outage.
        return CompletableFuture.completedFuture(text).thenComposeAsync(this::checkAfresh, verifiers);
    }

    @Override
    public void close() {
        verifiers.shutdown();
        keys.close();
    }

    private CompletableFuture<Grant> checkAfresh(String text) {
        SignedJWT token = parse(text);
        var selector = new JWKSelector(JWKMatcher.forJWSHeader(token.getHeader()));
        if (!selector.select(keys.published().keys()).isEmpty()) {
            return CompletableFuture.completedFuture(verify(text, token));
        }
        return keys.refresh()
                .handleAsync(
                        (fetched, failure) -> {
                            if (failure != null) {
                                throw TokenRejected.unavailable(
                                        "The access token's key is not known, and the issuer does not give its keys; try again");
                            }
                            return verify(text, token);
                        },
                        verifiers);
    }

    private SignedJWT parse(String text) {
        SignedJWT token;
        String issuer;
        try {
            token = SignedJWT.parse(text);
            issuer = token.getJWTClaimsSet().getIssuer();
        } catch (ParseException | RuntimeException e) {
            throw refusal("it is not a signed JWT");
        }
        if (!ALGORITHMS.contains(token.getHeader().getAlgorithm())) {
            throw refusal("it is not signed with an RSA or EC key");
        } else if (issuer == null || !keys.areOf(issuer)) {
            // Before its key is looked for, so that a public service does not keep other issuers' users waiting.
            throw refusal("it is from another issuer");
        }
        return token;
    }

    private Grant verify(String text, SignedJWT token) {
        IssuerKeys.Published published = keys.published();
        JWTClaimsSet claims;
        try {
            claims = processor(published).process(token, null);
        } catch (BadJOSEException | JOSEException e) {
            throw refusal(String.valueOf(e.getMessage()));
        }
        if (claims.getSubject() == null || claims.getSubject().isEmpty() || claims.getExpirationTime() == null) {
            throw refusal("it lacks a subject or an expiry");
        }
        long expiry = claims.getExpirationTime()
                .toInstant()
                .plusSeconds(CLOCK_SKEW_SECONDS)
                .toEpochMilli();
        int withdrawals = published.withdrawals();
        var grant = new Grant(
                Grant.Kind.USER,
                Identity.of(Caller.user(claims.getSubject(), token.getPayload().toJSONObject())),
                0,
                Scopes.NONE,
                () -> System.currentTimeMillis() < expiry && keys.published().withdrawals() == withdrawals
                        ? Validity.VALID
                        : Validity.ENDED);
        if (verified.size() >= MAX_REMEMBERED) {
            verified.clear();
        }
        verified.put(text, grant);
        return grant;
    }

    private DefaultJWTProcessor<SecurityContext> processor(IssuerKeys.Published published) {
        var claims = new DefaultJWTClaimsVerifier<SecurityContext>(
                audience, new JWTClaimsSet.Builder().issuer(published.issuer()).build(), Set.of());
        claims.setMaxClockSkew(CLOCK_SKEW_SECONDS);
        var processor = new DefaultJWTProcessor<SecurityContext>();
        processor.setJWSTypeVerifier(new DefaultJOSEObjectTypeVerifier<>(
                JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), new JOSEObjectType("application/at+jwt"), null));
        processor.setJWSKeySelector(
                new JWSVerificationKeySelector<>(ALGORITHMS, new ImmutableJWKSet<>(published.keys())));
        processor.setJWTClaimsSetVerifier(claims);
        return processor;
    }

    private static TokenRejected refusal(String reason) {
        return TokenRejected.invalid("The access token is refused: " + reason);
    }
}
