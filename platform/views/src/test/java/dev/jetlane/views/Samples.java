package dev.jetlane.views;

import dev.jetlane.api.Application;
import dev.jetlane.api.View;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;

/** Declarations that several tests share. */
final class Samples {
    /** While set, the totals' fold throws on negative amounts, after it has changed its state. */
    static final AtomicBoolean PICKY = new AtomicBoolean(true);

    private Samples() {}

    record Level(String id, Instant time, double value) {}

    record Amount(String id, long amount) {}

    record Total(long count, long sum) {}

    static final class Sum {
        private long count;
        private long sum;

        void add(Amount event) {
            count++;
            if (event.amount() < 0 && PICKY.get()) {
                throw new IllegalArgumentException("negative");
            }
            sum += event.amount();
        }

        Total total() {
            return new Total(count, sum);
        }
    }

    static Application totals(String topic) {
        return totals(topic, "v1");
    }

    static Application totals(String topic, String version) {
        return deployment -> deployment
                .view(View.named(topic, Total.class), version)
                .from(topic, Amount.class)
                .keyedBy(Amount::id)
                .fold(Sum::new, Sum::add, Sum::total);
    }

    static Application levels(String topic) {
        return deployment -> deployment
                .view(View.named(topic, Level.class))
                .from(topic, Level.class)
                .keyedBy(Level::id)
                .timedBy(Level::time)
                .deleteOnNull()
                .latest();
    }

    static String amount(String id, long amount) {
        return "{'id':'%s','amount':%d}".formatted(id, amount);
    }

    static String total(long count, long sum) {
        return "{'count':%d,'sum':%d}".formatted(count, sum);
    }
}
