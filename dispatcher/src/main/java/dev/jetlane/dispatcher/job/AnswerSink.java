package dev.jetlane.dispatcher.job;

import static java.util.Objects.requireNonNull;

import com.hazelcast.jet.core.Inbox;
import com.hazelcast.jet.core.Outbox;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.core.Watermark;
import dev.jetlane.dispatcher.VersionId;
import dev.jetlane.dispatcher.message.RequestBatch;
import org.jspecify.annotations.Nullable;

/** Hands batches to the version's {@link HandlerPool}, and watches over it between them. */
final class AnswerSink implements Processor {
    private final VersionId id;
    private final ServiceSource source;
    private ProbeRelay relay = new ProbeRelay();
    private long batches;
    private @Nullable Context context;
    private @Nullable HandlerPool pool;

    AnswerSink(VersionId id, ServiceSource source) {
        this.id = id;
        this.source = source;
    }

    @Override
    @SuppressWarnings("UnusedException") // A cause whose class other members may not deserialize would hang the job.
    public void init(Outbox outbox, Context context) {
        this.context = context;
        relay = ProbeRelay.shared(context);
        ServiceSource.Lease lease = null;
        try {
            lease = source.open(context.hazelcastInstance());
            pool = new HandlerPool(id, context.hazelcastInstance(), lease);
        } catch (Throwable e) {
            if (lease != null) {
                lease.close();
            }
            context.logger().warning("Service " + id + " cannot start", e);
            throw new IllegalStateException("Service " + id + " cannot start: " + e);
        }
    }

    @Override
    public boolean tryProcess() {
        HandlerPool handlers = requireNonNull(pool);
        relay.deliver(batches, handlers::accept);
        relay.sink.await(handlers.tend() ? HandlerPool.PATIENCE : WakeSignal.LONGEST_WAIT);
        return true;
    }

    @Override
    public void process(int ordinal, Inbox inbox) {
        HandlerPool handlers = requireNonNull(pool);
        for (Object request = inbox.poll(); request != null; request = inbox.poll()) {
            if (request instanceof RequestBatch batch) {
                handlers.accept(batch);
                batches++;
            }
        }
    }

    @Override
    public boolean tryProcessWatermark(Watermark watermark) {
        return true;
    }

    @Override
    public boolean isCooperative() {
        return false;
    }

    @Override
    public void close() {
        if (pool != null) {
            pool.close();
        }
        if (context != null) {
            ProbeRelay.release(context);
        }
    }
}
