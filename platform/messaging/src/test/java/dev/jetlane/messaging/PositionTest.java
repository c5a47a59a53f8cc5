package dev.jetlane.messaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PositionTest {
    @Test
    void textIsReadBack() {
        var random = new Random(2);
        for (int round = 0; round < 200; round++) {
            var offsets = new HashMap<Integer, Long>();
            for (int i = random.nextInt(8); i >= 0; i--) {
                offsets.put(random.nextInt(1024), random.nextLong(1L << 50));
            }
            var position = new Position("my.topic-" + round, offsets);
            assertThat(Position.parseAll(position + ", " + position)).containsExactly(position, position);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "orders", "orders:", "orders:1", "orders:-1@2", ":0@1", "orders:0@99999999999999999999"})
    void otherTextIsRefused(String text) {
        assertThatThrownBy(() -> Position.parse(text)).isInstanceOf(IllegalArgumentException.class);
    }
}
