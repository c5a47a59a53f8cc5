package dev.jetlane.dispatcher.message;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BatchTest {
    private final Random random = new Random(1);

    @Test
    void requestBatchesSurviveTheWire() {
        for (int round = 0; round < 50; round++) {
            List<RequestBatch.Item> items = Stream.generate(() -> new RequestBatch.Item(
                            new Call(
                                    "shop",
                                    List.of(Call.Method.values()).get(random.nextInt(4)),
                                    text(),
                                    text(),
                                    List.of(text(), text()),
                                    text().getBytes(UTF_8),
                                    random.nextLong(),
                                    new Identity(text(), text())),
                            random.nextBoolean()))
                    .limit(random.nextInt(8))
                    .toList();
            var batch = new RequestBatch(random.nextLong(), text(), text(), Duration.ofNanos(random.nextInt()), items);

            assertThat(RequestBatch.decode("shop", batch.encode()))
                    .usingRecursiveComparison()
                    .isEqualTo(batch);
        }
    }

    @Test
    void replyBatchesSurviveTheWire() {
        for (int round = 0; round < 50; round++) {
            List<ReplyBatch.Item> items = Stream.generate(() -> new ReplyBatch.Item(
                            random.nextInt(512),
                            new Reply(
                                    random.nextInt(600),
                                    text().getBytes(UTF_8),
                                    "v1",
                                    random.nextBoolean() ? text() : null,
                                    random.nextBoolean(),
                                    random.nextBoolean() ? List.of() : List.of(text(), text())),
                            random.nextBoolean()))
                    .limit(random.nextInt(8))
                    .toList();
            var batch = new ReplyBatch(
                    random.nextLong(),
                    random.nextBoolean(),
                    random.longs(random.nextInt(5)).boxed().toList(),
                    items);

            assertThat(ReplyBatch.decode("v1", batch.encode()))
                    .usingRecursiveComparison()
                    .isEqualTo(batch);
        }
    }

    @Test
    void batchOfAnotherFormatIsRefused() {
        assertThatThrownBy(() -> RequestBatch.decode("shop", new byte[] {1})).hasMessageContaining("format");
    }

    private String text() {
        return "aé/😀 ".repeat(random.nextInt(3) * random.nextInt(60));
    }
}
