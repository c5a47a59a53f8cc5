package dev.jetlane.views;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.sql.SqlResult;
import com.hazelcast.sql.SqlRow;
import dev.jetlane.api.spec.TimeRules;
import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.binding.plain.PlainView;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlainViewTest {
    private static List<String> list(Rows rows, int limit, String search) {
        var keys = new ArrayList<String>();
        String after = null;
        do {
            RowPage page = rows.page(after, limit, search);
            assertThat(page.rows().size()).isLessThanOrEqualTo(limit);
            page.rows().forEach(row -> keys.add(row.getKey()));
            after = page.next();
        } while (after != null);
        return keys;
    }

    private static List<String> fill(String topic, int count) {
        List<String> keys =
                IntStream.range(0, count).mapToObj("k%05d"::formatted).toList();
        keys.stream()
                .map(key -> Rig.send(topic, null, key, "{'Stock Code':'%s',\n'price':1.50,'tags':[]}".formatted(key)))
                .toList()
                .forEach(Rig.BROKER.topics()::await);
        return keys;
    }

    @Test
    void pagesListEveryRowOnceInSmallAndLargeViews() {
        String topic = Rig.topic(2);
        try (var view =
                new RunningView(PlainView.of(topic, "v1", topic, "stockCode", null, TimeRules.UNDECLARED)).start()) {
            List<String> few = fill(topic, 25);
            view.caughtUp();
            assertThat(list(view.rows, 5, null)).isEqualTo(few);
            assertThat(view.row("k00003")).isEqualTo("{'Stock Code':'k00003','price':1.50,'tags':[]}");

            List<String> many = fill(topic, 21_000);
            view.caughtUp();
            assertThat(list(view.rows, 777, null).stream().sorted().toList()).isEqualTo(many);
            assertThat(list(view.rows, 3, "K2099")).hasSize(10);
            assertThatThrownBy(() -> view.rows.page("k1", 5, null)).hasMessageContaining("not a cursor");
        }
    }

    @Test
    void columnsComeFromTheRows() {
        String topic = Rig.topic(1);
        try (var view =
                new RunningView(PlainView.of(topic, "v1", topic, "Stock Code", null, TimeRules.UNDECLARED)).start()) {
            view.views.expose(view.id, (ViewSpec<?, ?>) view.spec);
            fill(topic, 4);
            view.caughtUp();
            view.views.expose(view.id, (ViewSpec<?, ?>) view.spec);
            try (SqlResult result =
                    Rig.MEMBERS.get(0).getSql().execute("SELECT SUM(price), MAX(\"Stock Code\") FROM " + topic)) {
                SqlRow row = result.iterator().next();
                assertThat(row.<BigDecimal>getObject(0)).isEqualByComparingTo("6");
                assertThat(row.<String>getObject(1)).isEqualTo("k00003");
            }
        }
    }
}
