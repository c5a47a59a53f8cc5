package dev.jetlane.views.erasure;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.views.exchange.Signal;
import dev.jetlane.views.exchange.ViewExchange;
import dev.jetlane.views.layout.PublishingRole;
import dev.jetlane.views.layout.ViewId;
import java.util.stream.IntStream;

/** Asks one version's writers for a step of an erasure. A signal can be lost, so ask until the answer is true. */
public final class ErasureOrders {

    private final ViewExchange exchange;

    public ErasureOrders(HazelcastInstance hazelcast, ViewId id) {
        this.exchange = new ViewExchange(hazelcast, id);
    }

    /** Whether the version has never had a job, since none of its topics has ever existed. */
    public boolean isEmpty() {
        return exchange.report()
                .checkpoint()
                .filter(reached -> reached.stamp() == 0)
                .isPresent();
    }

    /** Whether its states and rows are rid of the erasures up to this number. */
    public boolean erase(long number) {
        boolean done = exchange.report()
                .checkpoint()
                .filter(reached -> reached.stamp() == 0 || reached.least().erased() >= number)
                .isPresent();
        if (!done) {
            exchange.toWriters().publish(new Signal.Erase(number));
        }
        return done;
    }

    /**
     * Whether a job in this role has, since the order was first given, written every entry to its log again, and every row
     * to the topic of the views that it feeds.
     *
     * @param order not 0, and never used before
     */
    public boolean rewrite(long order, PublishingRole role) {
        var wanted = new ViewExchange.Rewritten(order, role.feed());
        int shards = exchange.report().shards();
        boolean done =
                shards > 0 && IntStream.range(0, shards).allMatch(shard -> wanted.equals(exchange.rewritten(shard)));
        if (!done) {
            exchange.toWriters().publish(new Signal.Rewrite(order));
        }
        return done;
    }
}
