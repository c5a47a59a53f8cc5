package dev.jetlane.dispatcher.client;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A batch that has been sent and not wholly answered. Its sender's lock guards it. */
final class InFlightBatch {
    final long id;
    final long departed = System.nanoTime();

    /** Empty unless the batch holds a call that must not run twice. */
    final String claimKey;

    /** The first probe that was sent well after it, or 0. */
    long probe;

    private final @Nullable Exchange[] exchanges;
    private int left;

    InFlightBatch(long id, String claimKey, List<Exchange> exchanges) {
        this.id = id;
        this.claimKey = claimKey;
        this.exchanges = exchanges.toArray(new Exchange[0]);
        left = exchanges.size();
    }

    /** Null where it was taken before. */
    @Nullable
    Exchange take(int index) {
        Exchange exchange = exchanges[index];
        if (exchange != null) {
            exchanges[index] = null;
            left--;
        }
        return exchange;
    }

    void moveTo(Collection<Exchange> taken, Predicate<Exchange> which) {
        for (int index = 0; index < exchanges.length; index++) {
            Exchange exchange = exchanges[index];
            if (exchange != null && which.test(exchange)) {
                taken.add(requireNonNull(take(index)));
            }
        }
    }

    boolean isEmpty() {
        return left == 0;
    }
}
