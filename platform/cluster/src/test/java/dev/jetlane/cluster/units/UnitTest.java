package dev.jetlane.cluster.units;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.control.Section;
import dev.jetlane.cluster.jars.StoredJar;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class UnitTest {
    private static final Instant AT = Instant.parse("2026-05-01T10:00:00Z");
    private static final StoredJar JAR = new StoredJar("h", "t", 1, "s", null);
    private static final String COMMON = """
            "name":"n","version":"v1","generation":7,"deployedAt":"2026-05-01T10:00:00Z",
            """;
    private static final String IN_JAR = COMMON + """
            "jar":{"hash":"h","topic":"t","chunks":1,"settings":"s"},
            """;

    @Test
    void viewsStoredByTheFirstReleaseAreRead() {
        assertStoredAs(
                new ViewUnit(
                        "n",
                        "v1",
                        7,
                        AT,
                        null,
                        new ViewUnit.Input("in", ViewUnit.Plain.of("id", null, null, null), true, null)),
                """
                {"kind":"VIEW",%s"input":{"topic":"in","plain":{"key":"id"},"latestOnly":true}}""".formatted(COMMON));
        assertStoredAs(new ViewUnit("n", "v1", 7, AT, JAR, new ViewUnit.Input("in", null, false, null)), """
                {"kind":"VIEW",%s"input":{"topic":"in","latestOnly":false}}""".formatted(
                        IN_JAR));
    }

    @Test
    void windowsStoredByTheFirstReleaseAreRead() {
        assertStoredAs(new WindowUnit("n", "v1", 7, AT, JAR, new WindowUnit.Input("in", "out")), """
                {"kind":"WINDOW",%s"input":{"topic":"in","resultTopic":"out","latestOnly":false}}""".formatted(IN_JAR));
    }

    @Test
    void servicesStoredByTheFirstReleaseAreRead() {
        assertStoredAs(
                new ServiceUnit("n", "v1", 7, AT, JAR, new ServiceUnit.Serving(List.of("a"), true, false)),
                """
                {"kind":"SERVICE",%s"serving":{"reads":["a"],"tokenRequired":true,"idempotentPost":false}}""".formatted(IN_JAR));
    }

    private static void assertStoredAs(Unit unit, String json) {
        ControlState state = ControlState.EMPTY.with(change -> change.put(
                        new Section<>("units", JsonNode.class),
                        "old",
                        JsonMapper.shared().readTree(json))
                .put(Unit.ALL, "new", unit)
                .put(Retired.ALL, "retired", new Retired(unit, 9)));

        assertThat(state.all(Unit.ALL).values()).containsExactly(unit, unit);
        assertThat(state.get(Retired.ALL, "retired")).contains(new Retired(unit, 9));
    }
}
