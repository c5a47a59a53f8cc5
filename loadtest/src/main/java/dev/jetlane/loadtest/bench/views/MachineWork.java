package dev.jetlane.loadtest.bench.views;

import dev.jetlane.loadtest.bench.streams.StreamsSummary;
import dev.jetlane.loadtest.load.Reading;
import dev.jetlane.loadtest.load.Summary;
import dev.jetlane.loadtest.stack.Stack;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** The machine summary of {@code telemetry-pipeline}, with one reading a second from each machine. */
class MachineWork implements ViewWork {
    private static final long START = Instant.parse("2024-01-01T00:00:00Z").toEpochMilli();
    private static final int ROUNDS_THAT_MATTER = 12;

    @Override
    public String topic() {
        return Reading.TOPIC;
    }

    @Override
    public String key(int key) {
        return "M-" + key;
    }

    @Override
    public String json(int key, int round) {
        return reading(key, round).json();
    }

    Reading reading(int key, int round) {
        long time = START + round * 1000L + key % 1000;
        return new Reading(
                key(key),
                time,
                (400 + EventRounds.noise(key, round, 800)) / 10.0,
                8_000 + EventRounds.noise(key, round, 3_989));
    }

    @Override
    public String view() {
        return Summary.VIEW;
    }

    @Override
    public void deploy(Stack stack) {
        stack.deployModules("telemetry-pipeline");
    }

    @Override
    public Class<?> baseline() {
        return StreamsSummary.class;
    }

    @Override
    public String keyField() {
        return "serialNum";
    }

    @Override
    public boolean isRight(JsonNode row, int key, int rounds) {
        List<Reading> latest = IntStream.range(Math.max(0, rounds - ROUNDS_THAT_MATTER), rounds)
                .mapToObj(round -> reading(key, round))
                .toList();
        return Summary.of(latest, rounds).matches(row);
    }
}
