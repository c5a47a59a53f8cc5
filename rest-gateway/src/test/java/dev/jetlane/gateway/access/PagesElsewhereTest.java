package dev.jetlane.gateway.access;

import static dev.jetlane.gateway.JsonApi.quoted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jetlane.gateway.LocalStack;
import dev.jetlane.gateway.LocalStack.Answer;
import dev.jetlane.gateway.calls.CrossOrigin;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a page on another origin needs: CORS, and live reads that an {@code EventSource} can open. */
@ExtendWith(LocalStack.Shared.class)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PagesElsewhereTest {
    private static final String ALLOWED = "Access-Control-Allow-Origin";

    private static AccessRig rig;

    @BeforeAll
    static void start(LocalStack stack) {
        rig = new AccessRig(stack, null);
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    @Test
    void aListedOriginMayCallServicesAndReadTheirHeadersAndRefusals() {
        Answer preflight = preflight(rig.as(null), AccessRig.ORIGIN, "PUT", "/ours-stock/tea");
        assertThat(preflight.status()).isEqualTo(204);
        assertThat(preflight.headers().allValues(ALLOWED)).containsExactly(AccessRig.ORIGIN);
        assertThat(preflight.headers().allValues("Access-Control-Allow-Headers"))
                .containsExactly("authorization,x-mine");
        assertThat(preflight.headers().firstValue("Access-Control-Allow-Credentials"))
                .isEmpty();

        Answer put = rig.as(null).call("PUT", "/window-display/tea", "", "Origin", AccessRig.ORIGIN);
        assertThat(put.status()).isEqualTo(201);
        assertThat(put.headers().allValues("Location")).containsExactly("/window-display/tea");
        assertThat(put.headers().firstValue("Access-Control-Expose-Headers").orElseThrow())
                .contains("Location");

        for (String path :
                List.of("/window-display/tea", "/window-display/absent", "/ours-stock/tea", "/api/views/ours/tea")) {
            Answer answer = rig.as(null).get(path, "Origin", AccessRig.ORIGIN);
            assertThat(answer.headers().allValues(ALLOWED)).as(path).containsExactly(AccessRig.ORIGIN);
            assertThat(answer.headers().allValues("Vary")).as(path).contains("Origin");
        }
        assertThat(preflight(rig.as(null), AccessRig.ORIGIN, "GET", "/api/views/ours")
                        .status())
                .isEqualTo(204);
    }

    @Test
    void noOtherOriginOrPathIsOpened() {
        var answers = new ArrayList<Answer>();
        for (String origin : List.of(
                "http://shop.example.com", AccessRig.ORIGIN + ".example.org", AccessRig.ORIGIN + ":8443", "null")) {
            answers.add(preflight(rig.as(null), origin, "GET", "/window-display/tea"));
            answers.add(rig.as(null).get("/window-display/tea", "Origin", origin));
        }
        for (String path : List.of("/api/status", "/api/tokens", "/api/topics", "/console/", "/actuator/prometheus")) {
            answers.add(preflight(rig.as(null), AccessRig.ORIGIN, "GET", path));
            answers.add(rig.as(LocalStack.TOKEN).get(path, "Origin", AccessRig.ORIGIN));
        }
        answers.add(preflight(rig.as(null), AccessRig.ORIGIN, "PUT", "/api/views/ours"));
        var withNoOption = new HttpCaller(rig.stack.gateway().port(), null);
        answers.add(withNoOption.get("/window-display/tea", "Origin", AccessRig.ORIGIN));

        assertThat(answers)
                .allSatisfy(answer ->
                        assertThat(answer.headers().allValues(ALLOWED)).isEmpty());
    }

    @Test
    void originsAreReadAsBrowsersSendThem() {
        assertThat(new CrossOrigin(List.of(
                                " HTTPS://Shop.example.com:443/", "http://localhost:80", "http://[::1]:443", "*"))
                        .origins())
                .containsExactly("https://shop.example.com", "http://localhost", "http://[::1]:443", "*");
        for (String wrong :
                List.of("shop.example.com", "https://shop.example.com/cart", "https://*.example.com", "null", "")) {
            assertThatThrownBy(() -> new CrossOrigin(List.of(wrong))).hasMessageContaining("is not an origin");
        }
    }

    @Test
    void anyoneFollowsAPublicServicesAnswerAndNotTheRowBehindIt() throws IOException {
        try (EventReader events = rig.as(null).follow("/window-display/jam", "Origin", AccessRig.ORIGIN)) {
            assertThat(events.header(ALLOWED)).contains(AccessRig.ORIGIN);
            assertThat(events.next()).startsWith("event: synced");

            rig.stock("ours", "jam", 2);
            assertThat(events.next()).isEqualTo("id: jam data: {'inStock':true}");
            rig.stock("ours", "jam", 1);
            rig.stock("ours", "jam", 0);
            assertThat(events.next()).isEqualTo("id: jam data: {'inStock':false}");

            rig.stack
                    .call("POST", "/api/erasures/ours", quoted("{'key':'jam'}"))
                    .ok();
            assertThat(events.next()).isEqualTo("id: jam event: delete data: {'key':'jam'}");
        }
    }

    @Test
    void aRefusalEndsTheStreamAndAReconnectionStartsWithAReset() throws IOException {
        rig.stock("ours", "fig", 1);
        try (EventReader events = rig.as(null).follow("/window-display/fig", "Last-Event-ID", "fig")) {
            assertThat(events.next()).startsWith("event: reset");
            events.synced();

            rig.stock("ours", "fig", -1);

            assertThat(events.next()).startsWith("event: problem").contains("410", "No longer sold");
            assertThat(events.next()).isEmpty();
        }
        assertThat(rig.as(null)
                        .get("/window-display/fig", "Accept", "text/event-stream")
                        .problem(410))
                .contains("No longer sold");
        rig.as(null).get("/no-such-service/fig", "Accept", "text/event-stream").problem(404);
    }

    @Test
    void aScopedTokenMayBeInALiveReadsUrlAndNowhereElse() throws IOException {
        String query = "?access_token=" + rig.token("page", "'read':['ours'],'call':['ours-stock','window-display']");
        HttpCaller page = rig.as(null);

        for (String path : List.of("/ours-stock/tea", "/api/views/ours/tea")) {
            try (EventReader events = page.follow(path + query, "Origin", AccessRig.ORIGIN)) {
                assertThat(events.header(ALLOWED)).contains(AccessRig.ORIGIN);
                assertThat(events.next()).isEqualTo("id: tea data: {'sku':'tea','units':5}");
            }
            page.get(path + query).problem(401);
            for (String token : List.of(LocalStack.TOKEN, LocalStack.DATA_TOKEN)) {
                assertThat(page.get(path + "?access_token=" + token, "Accept", "text/event-stream")
                                .problem(401))
                        .contains("too much to be sent in a URL");
            }
        }
        try (EventReader events = page.follow("/window-display" + query)) {
            assertThat(events.next()).contains("'caller':'page'", "'credentials':''");
        }
    }

    private static Answer preflight(HttpCaller caller, String origin, String method, String path) {
        return caller.call(
                "OPTIONS",
                path,
                "",
                "Origin",
                origin,
                "Access-Control-Request-Method",
                method,
                "Access-Control-Request-Headers",
                "authorization,x-mine");
    }
}
