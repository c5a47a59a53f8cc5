package dev.jetlane.messaging.subscription;

import static java.util.Objects.requireNonNull;

import com.hazelcast.jet.core.AbstractProcessor;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a subscription's deliveries, and emits an item for each message, so that Jet counts messages. It never waits to emit. */
final class DeliveryCounter extends AbstractProcessor {
    private static final Object MESSAGE = "message";
    private static final Duration STRETCH = Duration.ofMillis(250);
    private static final Duration WHILE_BEHIND = Duration.ofMillis(2);

    private final Function<Context, Deliveries> start;
    private @Nullable Deliveries deliveries;
    private long uncounted;

    interface Deliveries {
        /** Delivers for at most about this long, and returns how many messages it handed out. */
        int work(Duration stretch);

        void close();
    }

    DeliveryCounter(Function<Context, Deliveries> start) {
        this.start = start;
    }

    @Override
    protected void init(Context context) {
        deliveries = start.apply(context);
    }

    @Override
    public boolean complete() {
        uncounted += requireNonNull(deliveries).work(uncounted > 0 ? WHILE_BEHIND : STRETCH);
        while (uncounted > 0 && tryEmit(MESSAGE)) {
            uncounted--;
        }
        return false;
    }

    @Override
    public boolean isCooperative() {
        return false;
    }

    @Override
    public void close() {
        if (deliveries != null) {
            deliveries.close();
        }
    }
}
