package dev.jetlane.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class TerminalTest {
    @Test
    void noTextCanActAsAControlCodeAndJsonKeepsItsMeaning() {
        var random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            String text = random.ints(20, 0, round % 2 == 0 ? 0x100 : 0x2100)
                    .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                    .toString();
            assertThat(Terminal.safe(text)).doesNotContainPattern("[\\p{Cc}\\x{2028}-\\x{202e}\\x{2066}-\\x{2069}]");
            String json = Terminal.safe(JsonMapper.shared().writeValueAsString(text));
            assertThat(JsonMapper.shared().readValue(json, String.class)).isEqualTo(text);
        }
    }

    @Test
    void otherScriptsStayAsTheyAre() {
        assertThat(Terminal.safe("Zürich 東京 ✅")).isEqualTo("Zürich 東京 ✅");
    }
}
