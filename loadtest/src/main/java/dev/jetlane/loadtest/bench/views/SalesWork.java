package dev.jetlane.loadtest.bench.views;

import dev.jetlane.loadtest.bench.applications.SalesApplication;
import dev.jetlane.loadtest.bench.streams.StreamsSales;
import dev.jetlane.loadtest.stack.AppJar;
import dev.jetlane.loadtest.stack.Stack;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Sales by product, as {@link SalesApplication} declares them. */
record SalesWork(String view) implements ViewWork {
    private static final List<String> COUNTRIES = List.of("United Kingdom", "France", "Germany", "Spain");

    @Override
    public String topic() {
        return view;
    }

    @Override
    public String key(int key) {
        return "P-" + key;
    }

    @Override
    public String json(int key, int round) {
        return "{\"invoice\":\"" + (500_000 + round) + "\",\"product\":\"" + key(key) + "\",\"quantity\":"
                + quantity(key, round) + ",\"unitPrice\":" + cents(key, round) / 100.0 + ",\"country\":\""
                + COUNTRIES.get(round % COUNTRIES.size()) + "\"}";
    }

    private static int quantity(int key, int round) {
        return 1 + EventRounds.noise(key, round, 24);
    }

    private static int cents(int key, int round) {
        return 50 + EventRounds.noise(key, round, 1_999);
    }

    @Override
    public void deploy(Stack stack) {
        stack.deploy(AppJar.of(stack.directory(), "sales", SalesApplication.class), Map.of("name", view));
    }

    @Override
    public Class<?> baseline() {
        return StreamsSales.class;
    }

    @Override
    public String keyField() {
        return "product";
    }

    @Override
    public boolean isRight(JsonNode row, int key, int rounds) {
        long quantity = 0;
        long cents = 0;
        for (int round = 0; round < rounds; round++) {
            quantity += quantity(key, round);
            cents += (long) quantity(key, round) * cents(key, round);
        }
        return row.path("sales").asLong(-1) == rounds
                && row.path("quantity").asLong(-1) == quantity
                && Math.round(row.path("revenue").asDouble(-1) * 100) == cents;
    }
}
