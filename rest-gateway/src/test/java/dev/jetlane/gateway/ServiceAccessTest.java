package dev.jetlane.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(LocalStack.Shared.class)
class ServiceAccessTest {
    private final LocalStack stack;

    ServiceAccessTest(LocalStack stack) {
        this.stack = stack;
    }

    @Test
    void aPrivateServiceStaysPrivateUnlessTheChangeIsStated() {
        deploy("vault", "closed,open,closed2").ok();

        assertThat(route("", "vault", "'open':1").problem(409)).contains("would become public", "--change-access");
        assertThat(route("", "vault", "'closed':9,'open':1").problem(409)).contains("version open");
        assertThat(route("?plain=true", "vault", "'outside':1").problem(409)).contains("version outside");
        assertThat(rollOut("vault", "open", false).problem(409)).contains("would become public");
        assertThat(anonymous("vault")).isEqualTo(401);
        assertThat(stack.call("GET", "/vault", "", "Authorization", "none", "Jetlane-Version", "open")
                        .status())
                .isEqualTo(401);
        route("", "vault", "'closed2':1,'open':0").ok();

        route("?changeAccess=true", "vault", "'closed':9,'open':1").ok();
        assertThat(anonymous("vault")).isEqualTo(401);
        route("", "vault", "'closed':1,'open':1").ok();
        assertThat(route("", "vault", "'open':1").problem(409)).contains("would become public");
        route("?changeAccess=true", "vault", "'open':1").ok();
        assertThat(anonymous("vault")).isEqualTo(200);

        assertThat(stack.call("POST", "/api/routes/undo", "").problem(409)).contains("would get 401");
        stack.call("POST", "/api/routes/undo?changeAccess=true", "").ok();
        assertThat(anonymous("vault")).isEqualTo(401);
    }

    @Test
    void aPublicServiceStaysPublicUnlessTheChangeIsStated() {
        deploy("kiosk", "open,closed").ok();

        assertThat(route("", "kiosk", "'open':99,'closed':1").problem(409)).contains("would get 401");
        assertThat(rollOut("kiosk", "closed", false).problem(409)).contains("would get 401");
        assertThat(anonymous("kiosk")).isEqualTo(200);

        rollOut("kiosk", "closed", true).ok();
        assertThat(anonymous("kiosk")).isEqualTo(200);
        stack.call("POST", "/api/rollouts/kiosk/promote", "").ok();
        assertThat(anonymous("kiosk")).isEqualTo(401);
    }

    @Test
    void aDeployCannotCloseAPlainPipelinesServiceByTakingItsVersion() {
        route("?plain=true", "booth", "'closed':1").ok();

        assertThat(deploy("booth", "closed").problem(409)).contains("plain pipeline that is public");
    }

    private LocalStack.Answer deploy(String service, String versions) {
        return stack.deploy(ReleaseApps.OpenAndClosed.class, Map.of("service", service, "versions", versions));
    }

    private LocalStack.Answer route(String query, String service, String weights) {
        return stack.call("PUT", "/api/routes" + query, JsonApi.quoted("{'%s':{%s}}".formatted(service, weights)));
    }

    private LocalStack.Answer rollOut(String service, String version, boolean changeAccess) {
        String stated = changeAccess ? ",'changeAccess':true" : "";
        return stack.call(
                "POST", "/api/rollouts/" + service, JsonApi.quoted("{'version':'%s'%s}".formatted(version, stated)));
    }

    private int anonymous(String service) {
        return stack.call("GET", "/" + service, "", "Authorization", "none").status();
    }
}
