package dev.jetlane.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Refusal;
import dev.jetlane.api.Response;
import dev.jetlane.api.View;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TestKitTest {
    record Sale(String product, int quantity) {}

    record Total(String product, long quantity) {}

    static final View<Total> TOTALS = View.named("totals", Total.class);

    static final class Count {
        private int sales;
    }

    static final class Shop implements Application {
        @Override
        public void declare(Deployment deployment) {
            String topic = deployment.setting("topic", "sales");
            deployment
                    .view(TOTALS)
                    .from(topic, Sale.class)
                    .keyedBy(Sale::product)
                    .expireAfter(Duration.ofDays(1))
                    .reduce(
                            sale -> new Total(sale.product(), sale.quantity()),
                            (sum, more) -> new Total(sum.product(), sum.quantity() + more.quantity()));
            deployment
                    .window("rush")
                    .from(topic, Sale.class)
                    .keyedBy(Sale::product)
                    .tumbling(Duration.ofMinutes(1))
                    .fold(Count::new, (count, sale) -> count.sales++, (count, slice) -> count.sales)
                    .to("rushes");
            deployment.service("totals_of", "v1").get(request -> "old");
            deployment.service("totals_of", "v2").serving(TOTALS).post(request -> {
                Sale sale = request.body(Sale.class);
                request.publish(topic, sale.product(), sale);
                if (sale.quantity() < 1) {
                    throw Refusal.conflict("Nothing to sell");
                }
                return Response.created(sale);
            });
        }
    }

    private final TestKit kit = TestKit.of(new Shop());

    @Test
    void handlersPublishToViewsAndReadThem() {
        kit.publish("sales", new Sale("green tea/1", 2));
        assertThat(kit.post("/totals_of", new Sale("green tea/1", 3)).status()).isEqualTo(201);
        assertThat(kit.post("/totals_of", new Sale("green tea/1", -9)))
                .isEqualTo(new Answer(409, "Nothing to sell", null));
        assertThat(kit.get("/totals_of/green%20tea%2F1").as(Total.class).quantity())
                .isEqualTo(5);
        assertThat(kit.get("/totals_of/coffee").status()).isEqualTo(404);
        assertThat(kit.get("/totals_of", "Jetlane-Version", "v1").text()).isEqualTo("\"old\"");
    }

    @Test
    void listsComeInPages() {
        List.of("a", "b", "c").forEach(product -> kit.publish("sales", new Sale(product, 1)));
        Answer first = kit.get("/totals_of?limit=2");
        Answer second = kit.get("/totals_of?limit=2&after=" + first.next());
        assertThat(first.as(Total[].class)).extracting(Total::product).containsExactly("a", "b");
        assertThat(second.as(Total[].class)).extracting(Total::product).containsExactly("c");
        assertThat(second.next()).isNull();
    }

    @Test
    void clockClosesWindowsAndExpiresRows() {
        kit.publish("sales", new Sale("tea", 1));
        kit.publish("sales", new Sale("tea", 1));
        kit.advance(Duration.ofSeconds(60));
        assertThat(kit.published("rushes")).isEmpty();
        kit.advance(Duration.ofSeconds(1));
        assertThat(kit.published("rushes")).extracting(Published::text).containsExactly("2");
        assertThat(kit.row(TOTALS, "tea")).isPresent();
        kit.advance(Duration.ofDays(1));
        assertThat(kit.rows(TOTALS)).isEmpty();
    }

    @Test
    void unreadableEventIsADeadLetterOfEachReader() {
        kit.publish("sales", "{\"product\":\"tea\"}");
        assertThat(kit.deadLetters()).extracting(DeadLetter::owner).containsExactly("totals", "rush");
        assertThat(kit.deadLetters().get(0).reason()).isEqualTo("Field 'quantity' is missing");
    }

    @Test
    void mistakesInADeclarationAreNamed() {
        assertThatThrownBy(() -> TestKit.of(Map.of("topik", "x"), new Shop())).hasMessageContaining("'topik'");
        assertThatThrownBy(
                        () -> TestKit.of(deployment -> deployment.view(TOTALS).from("sales", Sale.class)))
                .hasMessageContaining("unfinished");
        assertThatThrownBy(() -> TestKit.of(deployment -> deployment.service("api", "v1")))
                .hasMessageContaining("path of the gateway");
        assertThatThrownBy(() ->
                        TestKit.of(deployment -> deployment.service("a", "v1").serving(TOTALS)))
                .hasMessageContaining("View 'totals' is not declared");
    }
}
