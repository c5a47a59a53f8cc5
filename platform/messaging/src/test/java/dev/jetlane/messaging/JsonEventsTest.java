package dev.jetlane.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jetlane.refusal.Refused;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonEventsTest {
    private static List<String> read(String body, String key) {
        return JsonEvents.read(body.getBytes(UTF_8), key).stream()
                .map(event -> event.key() + "=" + new String(event.value(), UTF_8))
                .toList();
    }

    @Test
    void eventsKeepTheirBytesHoweverTheBodyIsLaidOut() {
        var random = new Random(1);
        String[] keys = {"a", "é/ü", "機械 7", "00123", "}{"};
        for (int round = 0; round < 300; round++) {
            var events = new ArrayList<String>();
            var expected = new ArrayList<String>();
            for (int i = random.nextInt(6); i >= 0; i--) {
                String key = keys[random.nextInt(keys.length)];
                String gap = random.nextBoolean() ? "" : "\n  ";
                String event = "{%s\"in\":{\"id\":1,\"list\":[1.50,{}]},%s\"id\": \"%s\"}".formatted(gap, gap, key);
                events.add(event);
                expected.add(key + "=" + event);
            }
            String lineEnd = List.of("\n", "\r\n", "\n\n").get(random.nextInt(3));
            String body = random.nextBoolean()
                    ? String.join(lineEnd, events) + lineEnd
                    : " [" + String.join("," + lineEnd, events) + "]";
            assertThat(read((random.nextBoolean() ? "\uFEFF" : "") + body, "id"))
                    .isEqualTo(expected);
        }
    }

    @Test
    void keyFieldMatchesLooselyUnlessOneMatchesExactly() {
        assertThat(read("{\"Serial Num\":7}", "serialNum")).containsExactly("7={\"Serial Num\":7}");
        assertThat(read("{\"ID\":1,\"id\":2,\"Id\":3}", "id").get(0)).startsWith("2=");
        assertThatThrownBy(() -> read("{\"ID\":1,\"Id\":3}", "id")).hasMessageContaining("Several fields");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{\"id\":1", "{\"id\":NaN}", "{\"other\":1}", "{\"id\":null}", "{\"id\":[1]}", "42", "hello", "}"
            })
    void badLineIsNamed(String line) {
        assertThatThrownBy(() -> read("{\"id\":1}\r\n\r\n" + line + "\r\n{\"id\":2}", "id"))
                .isInstanceOf(Refused.class)
                .hasMessageStartingWith("Line 3: ");
    }

    @Test
    void inputPastALimitIsRefused() {
        assertThatThrownBy(() -> read(" \n", null)).hasMessageContaining("no event");
        assertThatThrownBy(() -> read("{\"a\":" + "[".repeat(100), null)).hasMessageContaining("nesting");
        assertThatThrownBy(() -> read("{\"a\":\"" + "x".repeat(1_000_000) + "\"}", null))
                .hasMessageContaining("the limit is 1000000");
        assertThatThrownBy(() -> read("{\"a\":\"" + "é".repeat(513) + "\"}", "a"))
                .hasMessageContaining("The key has 1026 bytes");
    }

    @Test
    void bytesThatAreNotUtf8AreRefused() {
        byte[] latin = "{\"a\":\"café\"}".getBytes(StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> JsonEvents.read(latin, null)).hasMessageContaining("UTF-8");
    }
}
