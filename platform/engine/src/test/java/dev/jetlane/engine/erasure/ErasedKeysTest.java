package dev.jetlane.engine.erasure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.api.Key;
import dev.jetlane.engine.event.Item;
import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.stored.TopicPosition;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class ErasedKeysTest {

    private static final long TIME = 1_000_000;
    private static final TopicPosition INPUT = new TopicPosition("in", "id", 0, 0, List.of());

    private final KeyDigests digests = new KeyDigests("secret".getBytes(UTF_8));
    private final ErasedKeys keys = new ErasedKeys(digests);

    private void erase(String key, boolean identified) {
        var end = new Erasure.TopicEnd("id", identified, List.of(10L));
        keys.add(keys.latest() + 1, new Erasure(digests.subject(key), TIME, Map.of("in", end)));
    }

    private static Item<String> event(String key, int partition, long offset, long timestamp) {
        return new Item.Event<>(
                new SourceRecord(0, 0, partition, offset, timestamp, null, null), 0, 0, key, "", timestamp, 0);
    }

    private boolean coversUnreadable(String value) {
        return keys.covers(
                new Item.Rejection<>(new SourceRecord(0, 0, 0, 0, 0, null, value.getBytes(UTF_8)), 0, ""), INPUT);
    }

    @Test
    void offsetsTellWhatIsOlderAndTimestampsOnlyInAnotherTopic() {
        erase("Aa", true);
        assertThat(keys.covers(event("Aa", 0, 9, 9 * TIME), INPUT)).isTrue();
        assertThat(keys.covers(event("Aa", 0, 10, 0), INPUT)).isFalse();
        assertThat(keys.covers(event("Aa", 1, 0, 0), INPUT))
                .as("a partition that was added")
                .isFalse();
        assertThat(keys.covers(event("BB", 0, 0, 0), INPUT))
                .as("a key with the same hash code")
                .isFalse();

        var madeAgain = new TopicPosition("in", "other", 0, 0, List.of());
        assertThat(keys.covers(event("Aa", 0, 99, TIME), madeAgain)).isTrue();
        assertThat(keys.covers(event("Aa", 0, 0, TIME + 1), madeAgain)).isFalse();

        erase("no ids", false);
        assertThat(keys.covers(event("no ids", 0, 0, TIME), INPUT)).isTrue();
        assertThat(keys.covers(event("no ids", 0, 0, 9 * TIME), INPUT)).isFalse();
    }

    @Test
    void aCopyOfAnErasureErasesNothingMore() {
        erase("ann", true);
        erase("ann", true);
        assertThat(keys.latest()).isEqualTo(2);
        assertThat(keys.isErasedSince("ann", 1)).isFalse();
    }

    @Test
    void anUnreadableRecordIsThatOfTheKeysThatItNames() {
        List.of("Ann Lee", "4711", Key.of("eu", "a/b")).forEach(key -> erase(key, true));
        assertThat(List.of(
                        "{\"id\":\"Ann Lee\",\"n\":",
                        "{\"id\":\"Ann\\u0020Lee\"}",
                        "{\"id\":\"Ann Lee",
                        "7;Ann Lee;x",
                        "{\"id\":4711}",
                        "id=4711 n=x",
                        "{\"item\":\"a/b\",\"region\":\"eu\"}"))
                .allMatch(this::coversUnreadable);
        assertThat(List.of(
                        "{\"id\":\"Ann Leeds\"}",
                        "{\"id\":47110}",
                        "{\"note\":\"call 4711\"}",
                        "{\"region\":\"eu\"}",
                        "",
                        "\"" + "\\\"".repeat(500_000)))
                .noneMatch(this::coversUnreadable);
    }

    @Test
    void anyKeyIsFoundInAnEventThatIsCutOffAfterIt() {
        var random = new Random(1);
        for (int i = 0; i < 300; i++) {
            String key = random.ints(1 + random.nextInt(12), 1, 300)
                    .mapToObj(Character::toString)
                    .collect(Collectors.joining());
            erase(key, true);
            String rest = ",\"note\":\"a \\\" b\",\"n\":[1,2]}";
            assertThat(coversUnreadable("{\"id\":" + JsonMapper.shared().writeValueAsString(key)
                            + rest.substring(0, random.nextInt(rest.length()))))
                    .as(key)
                    .isTrue();
        }
    }
}
