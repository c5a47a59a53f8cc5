package dev.jetlane.gateway.access;

import static dev.jetlane.gateway.JsonApi.eventually;
import static dev.jetlane.gateway.JsonApi.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.gateway.Gateway;
import dev.jetlane.gateway.GatewayOptions;
import dev.jetlane.gateway.JsonApi;
import dev.jetlane.gateway.LocalStack;
import dev.jetlane.gateway.LocalStack.Answer;
import dev.jetlane.gateway.calls.CrossOrigin;
import dev.jetlane.gateway.tokens.OidcIssuer;
import java.util.List;
import java.util.Map;

/** The shared stack with {@link AccessApp}, and a second gateway, which has another origin and perhaps an issuer. */
final class AccessRig implements AutoCloseable {
    static final String ORIGIN = "https://shop.example.com";

    final LocalStack stack;
    final Gateway second;

    AccessRig(LocalStack stack, LoopbackIssuer issuer) {
        this.stack = stack;
        stack.deploy(AccessApp.class, Map.of()).ok();
        second = Gateway.start(new GatewayOptions(
                stack.options(null).installation(),
                LocalStack.TOKEN,
                LocalStack.DATA_TOKEN,
                "127.0.0.1",
                0,
                null,
                new CrossOrigin(List.of(ORIGIN)),
                issuer == null ? null : new OidcIssuer(issuer.url(), LoopbackIssuer.AUDIENCE)));
        stock("ours", "tea", 5);
        stock("theirs", "gin", 7);
        eventually(() -> as(null).get("/window-display/tea").ok());
    }

    /** Calls the second gateway. Every change is made through the first. */
    HttpCaller as(String token) {
        return new HttpCaller(second.port(), token);
    }

    /** The scopes are fields of a JSON object, with single quotes. */
    String token(String name, String scopes) {
        Answer created = stack.call("POST", "/api/tokens", quoted("{'name':'%s',%s}".formatted(name, scopes)));
        assertThat(created.status()).as(created.text()).isEqualTo(201);
        return created.json().path("token").asString();
    }

    void revoke(String name) {
        assertThat(stack.call("DELETE", "/api/tokens/" + name, "").status()).isEqualTo(204);
    }

    String session(String token) {
        String code = as(token)
                .call("POST", "/api/console/codes", "")
                .ok()
                .path("code")
                .asString();
        return as(null).call("POST", "/console/session", "{'code':'%s'}".formatted(code))
                .ok()
                .path("token")
                .asString();
    }

    /** Returns once the view shows it. */
    void stock(String team, String sku, int units) {
        new JsonApi(stack)
                .awaitRead(team, stack.publish(team, quoted("{'sku':'%s','units':%d}".formatted(sku, units))));
    }

    @Override
    public void close() {
        second.close();
    }
}
