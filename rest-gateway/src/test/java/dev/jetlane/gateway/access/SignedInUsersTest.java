package dev.jetlane.gateway.access;

import static dev.jetlane.gateway.JsonApi.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import dev.jetlane.gateway.LocalStack;
import dev.jetlane.gateway.LocalStack.Answer;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(LocalStack.Shared.class)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SignedInUsersTest {
    private static LoopbackIssuer issuer;
    private static AccessRig rig;

    @BeforeAll
    static void start(LocalStack stack) {
        issuer = new LoopbackIssuer();
        rig = new AccessRig(stack, issuer);
    }

    @AfterAll
    static void stop() {
        rig.close();
        issuer.close();
    }

    @Test
    void aHandlerSeesTheSubjectAndClaimsAndNotTheToken() {
        String token = issuer.accessToken(claims -> claims.subject("ann").claim("team", "night shift"));

        assertThat(call(token).ok())
                .isEqualTo(json("{'caller':'ann','user':true,'team':'night shift','credentials':''}"));
        assertThat(rig.as(token).get("/window-display").ok().path("caller").asString())
                .isEqualTo("ann");
        new HttpCaller(rig.stack.gateway().port(), token).get("/ours-stock/tea").problem(401);
    }

    @Test
    void aTokenForAnotherAudienceIssuerOrTimeIsRefusedWithTheCause() {
        Instant now = Instant.now();

        assertThat(call(issuer.accessToken(claims -> claims.audience(List.of("billing"))))
                        .problem(401))
                .contains("aud");
        assertThat(call(issuer.accessToken(claims -> claims.issuer(issuer.url() + "/other")))
                        .problem(401))
                .contains("another issuer");
        assertThat(call(issuer.accessToken(
                                claims -> claims.issuedAt(now.minusSeconds(90)).expiresAt(now.minusSeconds(30))))
                        .problem(401))
                .contains("Expired");
        assertThat(call(issuer.accessToken(claims -> claims.notBefore(now.plusSeconds(120))))
                        .problem(401))
                .contains("before use time");
        assertThat(call(issuer.accessToken(claims -> claims.claims(all -> all.remove("exp"))))
                        .problem(401))
                .contains("expiry");
        assertThat(call(issuer.accessToken(claims -> claims.claims(all -> all.remove("sub"))))
                        .problem(401))
                .contains("subject");
    }

    @Test
    void aTokenThatTheIssuerDidNotSignIsRefused() throws Exception {
        SignedJWT genuine = SignedJWT.parse(issuer.accessToken("ann"));
        JWTClaimsSet claims = new JWTClaimsSet.Builder(genuine.getJWTClaimsSet())
                .subject("bob")
                .build();
        var otherKey = new SignedJWT(genuine.getHeader(), claims);
        otherKey.sign(new RSASSASigner(LoopbackIssuer.newKey()));
        var sharedSecret = new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), claims);
        sharedSecret.sign(new MACSigner(new byte[32]));
        String altered = genuine.getHeader().toBase64URL() + "."
                + claims.toPayload().toBase64URL() + "." + genuine.getSignature();

        call(genuine.serialize()).ok();
        for (String token : List.of(
                otherKey.serialize(),
                sharedSecret.serialize(),
                new PlainJWT(claims).serialize(),
                altered,
                "ey",
                "ey.ey.ey")) {
            assertThat(call(token).problem(401)).contains("The access token is refused");
            assertThat(rig.as(token).get("/window-display").ok().path("caller").asString())
                    .isEqualTo("nobody");
        }
    }

    @Test
    void aLiveReadEndsWhenItsTokenExpires() throws IOException {
        // With the five seconds that clocks may differ by, this has two or three left.
        String token =
                issuer.accessToken(claims -> claims.issuedAt(Instant.now().minusSeconds(60))
                        .expiresAt(Instant.now().minusSeconds(2)));

        try (EventReader events =
                rig.as(null).follow("/ours-stock/tea?access_token=" + token).synced()) {
            assertThat(events.next()).isEmpty();
        }
        call(token).problem(401);
    }

    @Test
    void aNewKeyWorksAtOnceAndAWithdrawnOneStops() {
        String old = issuer.accessToken("ann");
        call(old).ok();

        issuer.replaceKey();

        call(issuer.accessToken("ann")).ok();
        call(old).problem(401);
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void knownKeysStayInUseWhileTheIssuerIsDown() {
        call(issuer.accessToken("ann")).ok();
        String unseen = issuer.accessToken("bob");
        issuer.close();
        var header = new JWSHeader.Builder(JWSAlgorithm.RS256).keyID("unknown").build();

        assertThat(call(header.toBase64URL() + unseen.substring(unseen.indexOf('.')))
                        .problem(503))
                .contains("issuer");
        assertThat(call(unseen).ok().path("caller").asString()).isEqualTo("bob");
    }

    private static Answer call(String token) {
        return rig.as(token).call("POST", "/ours-stock", "");
    }
}
