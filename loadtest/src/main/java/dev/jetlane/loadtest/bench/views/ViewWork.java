package dev.jetlane.loadtest.bench.views;

import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.StackBuilder;
import tools.jackson.databind.JsonNode;

/** A view to measure: its events, how each side computes it, and what its rows must be. */
interface ViewWork extends EventRounds {
    default Stack start(StackBuilder builder) {
        return builder.start();
    }

    String view();

    void deploy(Stack stack);

    /** The main class of the Kafka Streams program that computes the same rows. */
    Class<?> baseline();

    /** The field of a row that holds its key. */
    String keyField();

    boolean isRight(JsonNode row, int key, int rounds);
}
