package dev.jetlane.internals;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jetlane.refusal.Refused;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelectGuardTest {
    private static final Set<String> VIEWS = Set.of("a", "b-c");

    private static Set<String> viewsOf(String query) {
        return SelectGuard.check(query, List.of(), VIEWS, view -> true).views();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select * from a;",
                "SELECT x, COUNT(*) FROM a GROUP BY x ORDER BY 2 DESC LIMIT 3",
                "SELECT * FROM a AS l LEFT JOIN \"b-c\" r ON l.x = r.x",
                "SELECT x FROM (SELECT x FROM a) t UNION ALL SELECT x FROM \"b-c\"",
                "WITH t AS (SELECT * FROM a) SELECT * FROM t -- DROP MAPPING a",
                "SELECT 'DELETE FROM other' FROM a"
            })
    void letsThroughSelectsOverViews(String query) {
        assertThat(viewsOf(query)).contains("a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "SELEC 1",
                "DELETE FROM a",
                "SINK INTO a SELECT * FROM a",
                "CREATE JOB j AS SINK INTO a SELECT * FROM a",
                "SELECT * FROM a; DROP MAPPING a",
                "SHOW MAPPINGS",
                "SELECT * FROM other",
                "SELECT * FROM information_schema.mappings",
                "SELECT * FROM TABLE(csv_file('/nowhere'))",
                "SELECT * FROM a, TABLE(generate_stream(1))",
                "SELECT * FROM a WHERE EXISTS (SELECT 1 FROM other)",
                "SELECT CASE WHEN x IN (SELECT y FROM other) THEN 1 END FROM a",
                "SELECT * FROM a ORDER BY (SELECT 1 FROM other)",
                "SELECT * FROM (WITH other AS (SELECT * FROM a) SELECT * FROM other) t, other",
                "WITH other AS (SELECT * FROM other) SELECT * FROM other",
                "SELECT * FROM a UNION TABLE other",
                "SELECT get_ddl('relation', 'other')"
            })
    void refusesAllElse(String query) {
        assertThatThrownBy(() -> viewsOf(query)).isInstanceOf(Refused.class);
    }

    @Test
    void findsAForeignTableHoweverItIsWrapped() {
        List<String> wrappers = List.of(
                "SELECT * FROM (%s) t",
                "SELECT * FROM a JOIN (%s) t ON true",
                "SELECT * FROM a WHERE x IN (%s)",
                "SELECT (%s) FROM a",
                "SELECT * FROM a UNION ALL (%s)",
                "WITH w AS (%s) SELECT * FROM a",
                "SELECT x FROM a GROUP BY x HAVING EXISTS (%s)");
        var random = new Random(3);
        for (int round = 0; round < 200; round++) {
            String query = random.ints(1 + random.nextInt(5), 0, wrappers.size())
                    .mapToObj(wrappers::get)
                    .reduce("SELECT * FROM TARGET", (inner, outer) -> outer.formatted(inner));

            assertThat(viewsOf(query.replace("TARGET", "\"b-c\""))).contains("b-c");
            assertThatThrownBy(() -> viewsOf(query.replace("TARGET", "other"))).hasMessageContaining("'other'");
            assertThatThrownBy(
                            () -> SelectGuard.check(query.replace("TARGET", "\"b-c\""), List.of(), VIEWS, "a"::equals))
                    .hasMessage("The query reads the view 'b-c'; it may read only [a]");
        }
    }

    @Test
    void refusesDeepNestingQuickly() {
        String deep = "SELECT " + "(".repeat(7000) + "1" + ")".repeat(7000);

        assertThatThrownBy(() -> viewsOf(deep)).hasMessageContaining("nested");
    }
}
