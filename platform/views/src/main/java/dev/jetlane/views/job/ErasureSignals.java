package dev.jetlane.views.job;

import dev.jetlane.engine.erasure.ErasedKeys;
import dev.jetlane.engine.shard.ShardGroup;
import dev.jetlane.views.erasure.ErasureLog;
import dev.jetlane.views.exchange.Signal;

/** Passes on to one writer's shards what {@link ErasureOrders} asks of them, each thing once. */
final class ErasureSignals {

    private final ErasureLog log;
    private final ErasedKeys keys;
    private long rewrite;

    /** Blocks. */
    ErasureSignals(WriterSeat seat) {
        this.log = new ErasureLog(seat.broker(), seat.layout().id().name());
        this.keys = log.read();
    }

    ErasedKeys keys() {
        return keys;
    }

    void erase(Signal.Erase signal) {
        if (signal.number() > keys.latest()) {
            log.readOn(keys);
        }
    }

    void rewrite(Signal.Rewrite signal, ShardGroup<?> group) {
        if (signal.order() != rewrite) {
            rewrite = signal.order();
            group.rewrite(rewrite);
        }
    }
}
