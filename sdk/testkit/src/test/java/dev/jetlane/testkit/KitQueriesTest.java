package dev.jetlane.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.jetlane.api.Functions;
import dev.jetlane.api.Query;
import dev.jetlane.api.View;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KitQueriesTest {
    private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");
    private static final int ROWS = 1500;

    enum Size {
        SMALL,
        LARGE
    }

    record Item(String id, Size size, BigDecimal price, Instant added, int stock) {}

    record Priced(String id, BigDecimal price) {}

    private static final View<Item> ITEMS = View.named("items", Item.class);
    private static final View<Item> HIDDEN = View.named("hidden", Item.class);

    private static Item item(int number) {
        return new Item(
                "i" + number, Size.values()[number % 2], BigDecimal.valueOf(number, 2), START.plusSeconds(number), 1);
    }

    private static TestKit kit(Functions.Handler handler) {
        TestKit kit = TestKit.of(app -> {
            app.view(ITEMS)
                    .indexedBy("size", "price")
                    .indexedBy("added")
                    .from("items", Item.class)
                    .keyedBy(Item::id)
                    .latest();
            app.view(HIDDEN).from("hidden", Item.class).keyedBy(Item::id).latest();
            app.service("shelf", "v1").serving(ITEMS);
            app.service("priced", "v1").serving(View.named("items", Priced.class));
            app.service("own", "v1").reading(ITEMS).get(handler).post(handler);
        });
        IntStream.range(0, ROWS).forEach(number -> kit.publish("items", item(number)));
        return kit;
    }

    @Test
    void servingChoosesByIndexedFieldsInPages() {
        TestKit kit = kit(request -> "");
        String path = "/shelf?size=LARGE&price.max=0.07&sort=-price&limit=3";

        Answer first = kit.get(path);
        assertThat(first.as(Item[].class)).containsExactly(item(7), item(5), item(3));
        Answer second = kit.get(path + "&after=" + first.next());
        assertThat(second.as(Item[].class)).containsExactly(item(1));
        assertThat(second.next()).isNull();
        assertThat(kit.get("/shelf?added.min=2026-03-01T01:24:58%2B01:00").as(Item[].class))
                .containsExactly(item(1498), item(1499));
    }

    @Test
    void whatCannotBeAnsweredIsTheCallersMistake() {
        TestKit kit = kit(request -> "");

        for (String path : List.of(
                "/shelf?stock=1",
                "/shelf?sort=stock",
                "/shelf?price=cheap",
                "/shelf?size=SMALL&size=LARGE",
                "/shelf?size=SMALL&after=x",
                "/shelf?after=x",
                "/shelf?after=AA",
                "/priced?sort=added")) {
            assertThat(kit.get(path).status()).as(path).isEqualTo(400);
        }
        assertThatThrownBy(() -> TestKit.of(app -> app.view(ITEMS)
                        .indexedBy("colour")
                        .from("items", Item.class)
                        .keyedBy(Item::id)
                        .latest()))
                .hasMessageContaining("cannot be indexed by 'colour'");
    }

    @Test
    void handlerChoosesByTypedValues() {
        Query query = Query.where("size", Size.SMALL)
                .atLeast("added", START.plusSeconds(3))
                .ascending("price")
                .limit(2);

        assertThat(kit(request -> request.select(ITEMS, query)).get("/own").as(Item[].class))
                .containsExactly(item(4), item(6));
    }

    @Test
    void sumOverAPageIsWholeOrFails() {
        TestKit kit = kit(request ->
                request.page(ITEMS).rows().stream().mapToInt(Item::stock).sum());

        assertThat(kit.get("/own").as(Integer.class)).isEqualTo(ROWS);
        assertThat(kit.post("/own", "").text()).contains("request.scan");
        assertThat(kit.get("/shelf").as(Item[].class)).hasSize(1000);
    }

    @Test
    void scanGivesEveryRow() {
        assertThat(kit(request -> request.scan(ITEMS).distinct().count())
                        .post("/own", "")
                        .as(Integer.class))
                .isEqualTo(ROWS);
    }

    @Test
    void sqlBindsParametersAndReadsRecordsValuesAndRows() {
        TestKit kit = kit(request -> {
            assertThat(request.sql(
                            Priced.class,
                            "SELECT id, price FROM items WHERE size = ? AND added < ? ORDER BY price DESC LIMIT ?",
                            Size.LARGE,
                            START.plusSeconds(6),
                            2))
                    .containsExactly(
                            new Priced("i5", new BigDecimal("0.05")), new Priced("i3", new BigDecimal("0.03")));
            assertThat(request.sql(Item.class, "SELECT this FROM items WHERE price = ?", new BigDecimal("0.1")))
                    .containsExactly(item(10));
            assertThat(request.sql(Item.class, "SELECT * FROM items WHERE __key = ?", "i9"))
                    .containsExactly(item(9));
            return request.sql(long.class, "SELECT COUNT(*) FROM items WHERE id <> ?", "i1' OR id <> 'i1");
        });

        assertThat(kit.get("/own").as(long[].class)).containsExactly(ROWS);
    }

    @Test
    void sqlSeesOnlyDeclaredViews() {
        String query = "SELECT id FROM items WHERE EXISTS (SELECT 1 FROM hidden)";
        TestKit kit = kit(request ->
                List.of(catchThrowable(() -> request.sql(String.class, query)).getMessage()));

        assertThat(kit.get("/own").text()).contains("reads the view 'hidden'");
    }
}
