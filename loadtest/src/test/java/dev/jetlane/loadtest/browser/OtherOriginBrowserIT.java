package dev.jetlane.loadtest.browser;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.jetlane.loadtest.stack.Http;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** A page on another origin uses the examples' services, with a token that may only call them. */
@EnabledIfSystemProperty(named = "browser", matches = "true", disabledReason = "Needs Chromium; run with -Pbrowser")
class OtherOriginBrowserIT {
    @Test
    void answersThreeQuestionsAndFollowsRowsUntilItsTokenIsRevoked(@TempDir Path profile) throws IOException {
        try (var listed = new Site();
                var unlisted = new Site();
                Stack stack = Stack.named("other-origin")
                        .quickJvms()
                        .env("JETLANE_CORS_ORIGIN", listed.origin())
                        .start();
                var browser = new Browser(stack, profile)) {
            stack.deployModules("telemetry-pipeline", "machine-alerts", "online-shop", "shop-reports");
            Http data = stack.http().withToken(stack.dataToken());
            fill(data);
            String token = stack.cli(
                            "tokens", "create", "page", "--call", "shop_open_orders,shop_best_sellers,shop_orders")
                    .succeeded()
                    .strip();
            String page = "/#gateway=%s&token=%s".formatted(data.url(), token);

            browser.open(listed.origin() + page);
            expect(browser, "open", "1,3");
            expect(browser, "best", "p12,p11,p10,p9,p8,p7,p6,p5,p4,p3");
            expect(browser, "red", "A");
            expect(browser, "machine", "cool");
            expect(browser, "order", "unpaid");

            publish(data, "machine_events", reading("B", 500));
            publish(data, "shop-payments", "{'order': '1', 'reference': 'card'}");
            expect(browser, "machine", "red");
            expect(browser, "order", "paid");
            assertThat(browser.errors()).isEmpty();

            stack.cli("tokens", "revoke", "page").succeeded();
            expect(browser, "order", "closed");
            expect(browser, "machine", "red");

            browser.open(unlisted.origin() + page);
            expect(browser, "red", "blocked");
            expect(browser, "machine", "closed");
        }
    }

    /** Order n is for product n, at n euros. Ann has 1 to 3, of which 2 has shipped; all but 1 are paid. */
    private static void fill(Http data) {
        for (int n = 1; n <= 12; n++) {
            String stocked = publish(data, "shop-restocks", "{'product': 'p%d', 'quantity': 1}".formatted(n));
            String order = "{'customer': '%s', 'lines': [{'product': 'p%d', 'quantity': 1, 'totalCents': %d}]}"
                    .formatted(n <= 3 ? "ann" : "bob", n, 100 * n);
            data.withHeader("Jetlane-After", stocked)
                    .post("/shop_orders/" + n, order.replace('\'', '"'))
                    .expect(201);
        }
        var positions = new ArrayList<String>();
        for (int n = 2; n <= 12; n++) {
            positions.add(publish(data, "shop-payments", "{'order': '%d', 'reference': 'card'}".formatted(n)));
        }
        positions.add(publish(data, "shop-shipments", "{'order': '2', 'parcel': 'P-7'}"));
        Map.of("A", 1, "B", 1, "C", 2).forEach((serial, hall) -> {
            positions.add(publish(
                    data,
                    "machine_profiles?key=serialNum",
                    "{'serialNum': '%s', 'location': 'Hall %d, bay 1', 'warningTemp': 50, 'criticalTemp': 100}"
                            .formatted(serial, hall)));
            positions.add(publish(data, "machine_events", reading(serial, serial.equals("B") ? 20 : 120)));
        });
        Http waiting = data.withHeader("Jetlane-After", String.join(",", positions));
        for (String path : List.of("/shop_open_orders/ann", "/shop_best_sellers", "/machineheat")) {
            Wait.until(
                    path + " to show the events",
                    () -> waiting.get(path).expect(200).json().isArray());
        }
    }

    private static String reading(String serial, int temperature) {
        return "{'serialNum': '%s', 'eventTime': %d, 'bitTemp': %d}"
                .formatted(serial, System.currentTimeMillis(), temperature);
    }

    private static String publish(Http data, String topic, String event) {
        return data.post("/api/topics/" + topic, event.replace('\'', '"'))
                .expect(200)
                .json()
                .path("position")
                .asString();
    }

    private static void expect(Browser browser, String id, String text) {
        browser.find("//dd[@id='%s'][.='%s']".formatted(id, text));
    }

    /** Serves the page from a port of its own, which makes it another origin. */
    private static final class Site implements AutoCloseable {
        private final HttpServer server =
                HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

        Site() throws IOException {
            server.createContext("/", exchange -> {
                try (exchange;
                        InputStream page = requireNonNull(Site.class.getResourceAsStream("dashboard.html"))) {
                    exchange.getResponseHeaders().set("Content-Type", "text/html");
                    exchange.sendResponseHeaders(200, 0);
                    page.transferTo(exchange.getResponseBody());
                }
            });
            server.start();
        }

        String origin() {
            return "http://127.0.0.1:" + server.getAddress().getPort();
        }

        @Override
        public void close() {
            server.stop(0);
        }
    }
}
