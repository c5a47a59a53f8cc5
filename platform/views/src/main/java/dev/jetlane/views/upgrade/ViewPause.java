package dev.jetlane.views.upgrade;

import dev.jetlane.views.exchange.Signal;
import dev.jetlane.views.exchange.ViewExchange;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Keeps a version from reading and deciding until this is closed, so that a slower version can draw level with it. */
public final class ViewPause implements AutoCloseable {
    /** The version goes on by itself after this long, in case the caller dies. */
    private static final Duration LONGEST = Duration.ofSeconds(20);

    private final ViewExchange exchange;
    private final long id = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);

    /** What the version has read already is still applied. */
    public ViewPause(ViewExchange exchange) {
        this.exchange = exchange;
        send(LONGEST);
    }

    private void send(Duration time) {
        exchange.toReaders().publish(new Signal.Pause(id, time));
        exchange.toWriters().publish(new Signal.Pause(id, time));
    }

    @Override
    public void close() {
        send(Duration.ZERO);
    }
}
