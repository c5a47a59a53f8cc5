package dev.jetlane.views.upgrade;

import dev.jetlane.threads.Waiting;
import dev.jetlane.views.exchange.Signal;
import dev.jetlane.views.exchange.ViewExchange;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Keeps a version's rows from changing until this is closed, so that a slower version can draw level with it. */
public final class ViewPause implements AutoCloseable {
    /** Writers go on by themselves after this long, in case the caller dies. */
    private static final Duration LONGEST = Duration.ofSeconds(30);

    private final ViewExchange exchange;
    private final long id = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);

    public ViewPause(ViewExchange exchange) {
        this.exchange = exchange;
    }

    /** Returns once the version has stopped, or after the timeout, as for one whose job is failing. */
    public void await(Duration timeout) {
        Waiting.until(
                () -> {
                    exchange.signals().publish(new Signal.Pause(id, LONGEST));
                    return exchange.report().keepsPause(id);
                },
                timeout);
    }

    @Override
    public void close() {
        exchange.signals().publish(new Signal.Pause(id, Duration.ZERO));
    }
}
