package dev.jetlane.quotes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.api.Arrival;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.StateCodec;
import dev.jetlane.testkit.TestKit;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class QuotesPipelineTest {
    private final TestKit kit = TestKit.of(new QuotesPipeline());

    @Test
    void eachKeyOfAWindowGivesOneRecordWithNoLaterTraffic() {
        kit.publish("streamingTopic1", "GoT", "first");
        kit.publish("streamingTopic1", "Chuck", "second");
        kit.publish("streamingTopic1", "GoT", "third");
        assertThat(results()).isEmpty();

        kit.advance(Duration.ofSeconds(5));
        assertThat(results()).containsExactlyInAnyOrder("GoT | FIRST *** THIRD", "Chuck | SECOND");
    }

    @Test
    void aWindowEndsAfterTwoSeconds() {
        kit.publish("streamingTopic1", "GoT", "first");
        kit.advance(Duration.ofMillis(1_999));
        kit.publish("streamingTopic1", "GoT", "déjà");
        kit.advance(Duration.ofMillis(1));
        kit.publish("streamingTopic1", "GoT", "next");
        kit.advance(Duration.ofSeconds(5));

        assertThat(results()).containsExactly("GoT | FIRST *** DÉJÀ", "GoT | NEXT");
    }

    @Test
    void quotesFromSeveralPartitionsAreJoinedInTheOrderOfWriting() {
        var quotes = new Quotes();
        quotes.add("a", new Arrival(0, 7, 100));
        quotes.add("c", new Arrival(0, 8, 300));
        quotes.add("b", new Arrival(1, 0, 200));

        StateCodec<Quotes> checkpoint = new Binding().state(Quotes.class, Quotes::new);
        byte[] bytes = checkpoint.write(quotes);
        assertThat(checkpoint.read(bytes).joined()).isEqualTo("A *** B *** C");
    }

    private List<String> results() {
        return kit.published("streamingTopic2").stream()
                .map(result -> result.key() + " | " + result.text())
                .toList();
    }
}
