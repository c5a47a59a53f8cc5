package dev.jetlane.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReceiptIndexTest {
    private static final int KEYS = 10 * ReceiptIndex.KEYS_PER_STRETCH;

    private static byte[] key(int number) {
        return ("orders:" + number).getBytes(UTF_8);
    }

    private static ReceiptIndex filled(long maxBytes) {
        var index = new ReceiptIndex(maxBytes);
        IntStream.range(0, KEYS).forEach(i -> index.add(key(i), 2L * i));
        return index;
    }

    @Test
    void noKeyIsHiddenHoweverLittleMemoryThereIs() {
        long limit = 3L * ReceiptIndex.BYTES_PER_STRETCH;
        ReceiptIndex index = filled(limit);
        assertThat(index.bytes()).isEqualTo(limit);
        assertThat(IntStream.range(0, KEYS)
                        .filter(i -> index.candidates(key(i)).stream().noneMatch(range -> range.contains(2L * i))))
                .isEmpty();
    }

    @Test
    void newKeysSeldomNeedALookAtTheLog() {
        ReceiptIndex index = filled(Long.MAX_VALUE);
        assertThat(IntStream.range(KEYS, KEYS + 100_000)
                        .filter(i -> !index.candidates(key(i)).isEmpty()))
                .hasSizeLessThan(100);
    }

    @Test
    void memoryIsFreedAsTheLogExpires() {
        ReceiptIndex index = filled(Long.MAX_VALUE);
        index.forgetBefore(2L * (KEYS - 1));
        assertThat(index.bytes()).isEqualTo(ReceiptIndex.BYTES_PER_STRETCH);
        assertThat(index.candidates(key(KEYS - 1))).hasSize(1);
    }
}
