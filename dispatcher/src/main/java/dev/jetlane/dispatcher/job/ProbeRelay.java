package dev.jetlane.dispatcher.job;

import com.hazelcast.jet.core.Processor;
import dev.jetlane.dispatcher.message.RequestBatch;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/**
 * Takes probes from the source to the sink of one execution on one member. They go beside Jet's edge, which counts every
 * item as a request, and still never overtake a batch: the answer to a probe says which batches have arrived.
 */
final class ProbeRelay {
    /** The sink waits on this, for batches too. */
    final WakeSignal sink = new WakeSignal();

    private final Queue<WaitingProbe> probes = new ConcurrentLinkedQueue<>();

    private record WaitingProbe(RequestBatch probe, long batchesBefore) {}

    /** Both ends must {@link #release} it. */
    static ProbeRelay shared(Processor.Context context) {
        return (ProbeRelay)
                context.hazelcastInstance().getUserContext().computeIfAbsent(key(context), key -> new ProbeRelay());
    }

    static void release(Processor.Context context) {
        context.hazelcastInstance().getUserContext().remove(key(context));
    }

    /** Gateways have one probe under way for each reply key, which bounds the queue. */
    void send(RequestBatch probe, long batchesEmitted) {
        probes.add(new WaitingProbe(probe, batchesEmitted));
    }

    void deliver(long batchesReceived, Consumer<RequestBatch> receiver) {
        while (!probes.isEmpty() && probes.element().batchesBefore() <= batchesReceived) {
            receiver.accept(probes.remove().probe());
        }
    }

    private static String key(Processor.Context context) {
        return "jetlane.probe-relay." + context.executionId();
    }
}
