package dev.jetlane.loadtest.bench.views;

import static java.nio.charset.StandardCharsets.UTF_8;

/** A topic's events. In each round, every key has one. */
interface EventRounds {
    String topic();

    String key(int key);

    String json(int key, int round);

    default byte[] value(int key, int round) {
        return json(key, round).getBytes(UTF_8);
    }

    /** A number below the bound that looks random and depends on the key and the round alone. */
    static int noise(int key, int round, int bound) {
        long mixed = (key * 0x9E3779B97F4A7C15L + round) * 0xBF58476D1CE4E5B9L;
        return (int) ((mixed >>> 33) % bound);
    }

    /** Reads back the number of a key. */
    static int numberOf(String key) {
        return Integer.parseInt(key, key.indexOf('-') + 1, key.length(), 10);
    }
}
