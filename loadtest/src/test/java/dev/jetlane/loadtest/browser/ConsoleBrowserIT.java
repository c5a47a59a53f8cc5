package dev.jetlane.loadtest.browser;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.loadtest.load.RequestLoad;
import dev.jetlane.loadtest.load.Traffic;
import dev.jetlane.loadtest.stack.AppJar;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Uses the console as a person would. Screenshots stay in {@code loadtest/target/runs/console}. */
@EnabledIfSystemProperty(named = "browser", matches = "true", disabledReason = "Needs Chromium; run with -Pbrowser")
class ConsoleBrowserIT {
    private static final String SERIAL = "<script>document.title='ran'</script><b>x</b>";

    @Test
    void movesAWeightAndShowsUsersTextAsText(@TempDir Path profile) throws IOException {
        try (Stack stack = Stack.named("console").quickJvms().build()) {
            String link =
                    stack.startUp().awaitLog("(http\\S+/console/#code=\\S+)").group(1);
            stack.deployModules("status-service-v2");
            String event = "{\"serialNum\": \"%s\", \"eventTime\": %d, \"bitTemp\": 90}"
                    .formatted(SERIAL, System.currentTimeMillis());
            stack.http()
                    .post("/api/topics/machine_events", event + "\n{\"serialNum\": \"no-reading\"}")
                    .expect(200);
            try (var traffic = Traffic.start(stack, 5);
                    var browser = new Browser(stack, profile)) {
                browser.open(link);
                try {
                    watchARollout(browser, stack);
                    moveAWeight(browser, traffic.requests());
                    findAMachine(browser, stack);
                    visitTheOtherPages(browser, stack);
                } finally {
                    browser.screenshot(stack.directory().resolve("last.png"));
                    assertThat(browser.errors()).isEmpty();
                }
                traffic.requests().assertNoneFailed();
            }
        }
    }

    @Test
    void listsPipelinesAndWhatViewsReadAndWrite(@TempDir Path profile) throws IOException {
        try (Stack stack = Stack.named("console-pipelines").quickJvms().start();
                var browser = new Browser(stack, profile)) {
            stack.deployModules("telemetry-pipeline", "overheating-pipeline");
            browser.open(stack.cli("console").succeeded().strip());

            browser.find("//section[.//h2[.='Jet pipelines']]//tr[td[.='overheating v1'] and td[.='Running']]");
            assertThat(stack.cli("status").succeeded()).containsPattern("overheating +v1 +running");
            followAnOrder(browser, stack);
            showASubscriptionsTrouble(browser);
            assertThat(browser.errors()).isEmpty();
        }
    }

    @Test
    void asksBeforeAServiceBecomesPublicAndSaysWhenARouteIsPending(@TempDir Path profile) {
        try (Stack stack = Stack.named("console-access").quickJvms().start();
                var browser = new Browser(stack, profile)) {
            stack.deploy(AppJar.compile(stack.directory(), "vault", """
        public final class Vault implements Application {
            public void declare(Deployment deployment) {
                deployment.service("vault", "v1").requireToken().get(request -> "one");
                deployment.service("vault", "v2").get(request -> "two");
            }
        }"""));
            browser.open(stack.cli("console").succeeded().strip());
            browser.click("//nav/a[.='vault']");

            browser.type("//input[@aria-label='Weight of v2']", Browser.END);
            browser.type("//button[.='Apply']", Browser.ENTER);
            browser.find("//dialog//p[contains(., 'would become public')]");
            browser.click("//button[.='Change access']");
            browser.find("//header//span[.='v2 100%']");

            stack.member(0).kill();
            Wait.until(
                    "the gateway to notice",
                    () -> stack.status().path("members").isEmpty());
            browser.click("//button[.='Restore']");
            browser.click("//button[.='Change access']");
            browser.find("//p[contains(., 'no member answers')]");
        }
    }

    private static void followAnOrder(Browser browser, Stack stack) throws IOException {
        stack.deploy(AppJar.compile(stack.directory(), "orders", """
        public final class Orders implements Application {
            public record Order(String id) {}
            public static final class State { int events; }
            public void declare(Deployment deployment) {
                View<Order> open = View.named("open", Order.class);
                deployment.view(open).state(State::new, state -> new Order("n" + state.events))
                        .on(Events.from("placed", Order.class).keyedBy(Order::id),
                                (state, order, context) -> context.after("unpaid", Duration.ofDays(1)))
                        .on(Events.from("paid", Order.class).keyedBy(Order::id), (state, order) -> state.events++)
                        .decide(Order.class, (state, order) -> order, "cancelled", Order.class, (state, order) -> state.events++)
                        .onTimer((state, name, context) -> context.delete());
                deployment.view(View.named("quiet", Order.class)).changesTo("quiet-rows").from(open).map(order -> order);
            }
        }"""));
        stack.http().post("/api/topics/placed", "{\"id\": \"a\"}").expect(200);

        browser.find("//a[@title='open'][contains(., 'decides commands · 1 timer waiting')]");
        browser.find("//a[@title='quiet'][contains(., 'built on open')]");
        browser.find("//div[@title='placed']/../div[@title='paid']");
        browser.find("//div[@title='cancelled'][contains(., 'events')]/../div[@title='quiet-rows']");
        browser.find("//*[contains(@class, 'derived')]");
        browser.screenshot(stack.directory().resolve("flow.png"));
        browser.click("//a[@title='quiet']");
        browser.click("//header/div/p[contains(., 'publishing to quiet-rows')]/a[.='open']");
        browser.find("//p[.='View of placed, paid, version v1, deciding commands into cancelled']");
        assertThat(stack.cli("views", "list").succeeded())
                .containsPattern("open +v1 +placed, paid, \\(commands\\) .* 1 +cancelled")
                .containsPattern("quiet +v1 +view open .* 0 +quiet-rows");
    }

    /** Draws the page from a status of its own, since no broker gives a problem with markup in it. */
    private static void showASubscriptionsTrouble(Browser browser) {
        String shown = browser.evaluate("""
                Promise.all(["cluster", "pages/subscriptions"].map((name) => import(`/console/js/${name}.js`)))
                  .then(([{ cluster }, { subscriptionsPage }]) => {
                    cluster.status.subscriptions = [{ topic: "t", name: "s", mode: "shared", consumers: [], blocking: [],
                      backlog: 0, leased: 0, retrying: 0, deadLetters: 0, missed: 37, problem: "<b>gone</b>" }];
                    return subscriptionsPage().render().flat().filter(Boolean).map((node) => node.textContent).join();
                  })""").asString();
        assertThat(shown).contains("t.s: <b>gone</b>", "Failing", "37");
    }

    private static void watchARollout(Browser browser, Stack stack) throws IOException {
        browser.click("//a[contains(@class, 'node')][@title='machinestatus']");
        browser.click("//div[@data-key='v2']/button[.='Roll out']");
        browser.type("//input[@name='steps']", Browser.SELECT_ALL + "25, 50, 75, 100");
        browser.type("//input[@name='seconds']", Browser.SELECT_ALL + "8" + Browser.ENTER);
        browser.find("//li[@aria-current][.='50%']");
        browser.find("//tr[td='status'][td='added']");
        browser.find("//p[contains(., 'Healthy after')]");
        browser.screenshot(stack.directory().resolve("service.png"));
        browser.click("//button[.='Pause']");
        browser.find("//button[.='Resume']");
        browser.click("//nav/a[.='Overview']");
        browser.find("//span[.='rolling out']");
        browser.screenshot(stack.directory().resolve("overview.png"));
        browser.click("//nav/a[.='machinestatus']");
        browser.click("//button[.='Abort']");
        browser.find("//h2/span[.='Aborted']");
    }

    private static void moveAWeight(Browser browser, RequestLoad requests) {
        browser.type("//input[@aria-label='Weight of v2']", Browser.END);
        browser.type("//button[.='Apply']", Browser.ENTER);
        browser.find("//header//span[.='v2 100%']");
        browser.find("//section[@data-key='Requests']//figcaption/span[contains(., 'v1')]/b[.='0/s']");
        requests.assertNoneFailed();
        requests.forget();
        requests.awaitAnswers(50);
        assertThat(requests.byVersion()).containsOnlyKeys("v2");
    }

    private static void findAMachine(Browser browser, Stack stack) throws IOException {
        browser.click("//button[.='Theme']");
        browser.click("//nav/a[.='machine_status_summary']");
        browser.find("//span[@class='changed']");
        browser.screenshot(stack.directory().resolve("view.png"));
        browser.type("//input[@type='search']", "<script>");
        browser.click("//tbody[count(tr)=1]//button[.=\"%s\"]".formatted(SERIAL));
        browser.find("//dialog//pre[contains(., '<script>')]");
        assertThat(browser.evaluate("document.querySelectorAll('body script, td b, dialog b').length")
                        .asInt())
                .isZero();
        assertThat(browser.evaluate("document.title").asString()).startsWith("machine_status_summary");
        browser.click("//button[.='Close']");
    }

    private static void visitTheOtherPages(Browser browser, Stack stack) throws IOException {
        browser.click("//nav/a[@title='Dead letters']");
        browser.find("//td[contains(., 'no-reading')]");
        browser.click("//nav/a[.='Subscriptions']");
        browser.find("//h1[.='Subscriptions']");
        browser.click("//nav/a[.='API']");
        browser.click("//details[@data-key='getStatus']/summary");
        browser.click("//details[@data-key='getStatus']//button");
        browser.find("//pre[contains(., 'members')]");
        browser.screenshot(stack.directory().resolve("api.png"));
    }
}
