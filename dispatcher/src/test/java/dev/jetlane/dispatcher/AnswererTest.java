package dev.jetlane.dispatcher;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Refusal;
import dev.jetlane.api.Response;
import dev.jetlane.api.ServiceBuilder;
import dev.jetlane.api.View;
import dev.jetlane.dispatcher.handler.Answerer;
import dev.jetlane.dispatcher.handler.Backend;
import dev.jetlane.dispatcher.message.Call;
import dev.jetlane.dispatcher.message.Reply;
import dev.jetlane.refusal.Refused;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AnswererTest {
    record Stock(String beer, int level) {}

    record Price(double euros) {}

    private static final View<Stock> STOCKS = View.named("stocks", Stock.class);
    private static final View<Price> PRICES = View.named("prices", Price.class);

    private final FakeBackend backend = new FakeBackend();

    @BeforeEach
    void fillViews() {
        backend.put("stocks", "a", "{\"beer\":\"a\",\"level\":1}");
        backend.put("stocks", "b", "{\"beer\":\"b\",\"level\":2}");
        backend.put("prices", "a", "{\"euros\":2.5}");
    }

    @Test
    void joinsTwoViewsAndAnswers404WithoutTheFirstRow() {
        Answerer shop =
                service(s -> s.joining(STOCKS, PRICES).answer((request, stock, price) -> stock.level() + " " + price));

        assertThat(get(shop, "a")).hasToString("200 \"1 Price[euros=2.5]\"");
        assertThat(get(shop, "b")).hasToString("200 \"2 null\"");
        assertThat(get(shop, "c").status()).isEqualTo(404);
        assertThat(get(shop, "").text()).contains("needs a key");
        assertThat(post(shop, "{}").status()).isEqualTo(405);
    }

    @Test
    void pagesSayWhereTheNextOneStarts() {
        Answerer shop = service(s -> s.serving(STOCKS));

        Reply first = shop.answer(Call.get("shop", "").withQuery("limit", "1")).join();
        Reply second = shop.answer(Call.get("shop", "").withQuery("after", first.next()))
                .join();

        assertThat(first.text()).isEqualTo("[{\"beer\":\"a\",\"level\":1}]");
        assertThat(second.text()).isEqualTo("[{\"beer\":\"b\",\"level\":2}]");
        assertThat(second.next()).isNull();
        assertThat(shop.answer(Call.get("shop", "").withQuery("limit", "0"))
                        .join()
                        .status())
                .isEqualTo(400);
    }

    @Test
    void handlerSeesQueryHeadersAndTime() {
        Answerer shop = service(s -> s.get(request -> List.of(
                request.query("q r").orElseThrow(), request.header("x-who").orElseThrow(), request.time())));
        Call call = new Call("shop", Call.Method.GET, "", "", List.of(), new byte[0], 0)
                .withQuery("q r", "é&=+")
                .withHeader("X-Who", "me");

        assertThat(shop.answer(call).join().text()).isEqualTo("[\"é&=+\",\"me\",\"1970-01-01T00:00:00Z\"]");
    }

    @Test
    void aCallThatIsSentAgainAsksItsCommandUnderTheSameId() {
        Answerer shop = service(s -> s.reading(STOCKS).put(request -> request.ask(STOCKS, "a", new Price(1))));
        var call = new Call("shop", Call.Method.PUT, "a", "", List.of(), new byte[0], 0);

        for (Call sent : List.of(call, call, call.repeatedAt(0))) {
            assertThat(shop.answer(sent).join().status()).isEqualTo(200);
        }

        assertThat(backend.commandIds.get(0))
                .isEqualTo(backend.commandIds.get(1))
                .isNotEqualTo(backend.commandIds.get(2));
    }

    @Test
    void bodyThatDoesNotFitIs400WithTheCause() {
        Answerer shop = service(s -> s.post(request -> Response.created(request.body(Stock.class))));

        assertThat(post(shop, "{\"beer\":\"a\",\"level\":3}").status()).isEqualTo(201);
        assertThat(post(shop, "{\"beer\":\"a\",\"level\":\"many\"}").toString())
                .startsWith("400")
                .contains("level");
        assertThat(post(shop, "{").status()).isEqualTo(400);
        assertThat(post(shop, "").status()).isEqualTo(400);
    }

    @Test
    void anythingThrownIsOne500ThatTellsNoSecret() {
        Answerer shop = service(s -> s.get(request -> switch (request.key()) {
            case "overflow" -> bottomless(0);
            case "undeclared" -> request.find(STOCKS, "a");
            default -> throw new IOException("secret");
        }));

        assertThat(get(shop, "overflow").toString()).startsWith("500").contains("StackOverflowError");
        assertThat(get(shop, "undeclared").status()).isEqualTo(500);
        assertThat(get(shop, "other").toString()).startsWith("500").doesNotContain("secret");
    }

    @Test
    void answerWaitsUntilTheBrokerHasTheEvents() {
        var acknowledgement = new CompletableFuture<Void>();
        backend.acknowledgement = acknowledgement;

        CompletableFuture<Reply> reply = publishing().answer(Call.get("shop", "ok"));

        assertThat(reply).isNotDone();
        acknowledgement.complete(null);
        assertThat(reply.join().status()).isEqualTo(204);
        assertThat(backend.published)
                .singleElement()
                .extracting(Backend.Event::topic)
                .isEqualTo("orders");
    }

    @Test
    void failedPublishingSaysWhetherTheOutcomeIsKnown() {
        backend.acknowledgement = CompletableFuture.failedFuture(Refused.unavailable("The broker is down"));
        assertThat(get(publishing(), "ok")).hasToString("503 The broker is down");

        backend.acknowledgement = CompletableFuture.failedFuture(new IOException());
        assertThat(get(publishing(), "ok").toString()).startsWith("504").contains("unknown");
    }

    @Test
    void refusalsAndShadowCopiesPublishNothing() {
        assertThat(get(publishing(), "short")).hasToString("409 Too few");
        assertThat(publishing().rehearse(Call.get("shop", "ok")).status()).isEqualTo(204);
        assertThat(backend.published).isEmpty();
    }

    private Answerer publishing() {
        return service(s -> s.get(request -> {
            request.publish("orders", "k", new Price(1));
            if (request.key().equals("short")) {
                throw Refusal.conflict("Too few");
            }
            return Response.noContent();
        }));
    }

    private static int bottomless(int depth) {
        return depth < 0 ? 0 : bottomless(depth + 1) + 1;
    }

    private Answerer service(Consumer<ServiceBuilder> declare) {
        Application application = deployment -> declare.accept(deployment.service("shop", "v1"));
        return new Answerer(
                Deployment.of(List.of(application), Map.of()).services().get(0), backend);
    }

    private static Reply get(Answerer service, String key) {
        return service.answer(Call.get("shop", key)).join();
    }

    private static Reply post(Answerer service, String json) {
        return service.answer(Call.post("shop", json.getBytes(UTF_8))).join();
    }
}
