package dev.jetlane.dispatcher.job;

import com.hazelcast.core.EntryEvent;
import com.hazelcast.core.HazelcastInstanceNotActiveException;
import com.hazelcast.jet.core.AbstractProcessor;
import com.hazelcast.map.IMap;
import com.hazelcast.map.listener.EntryAddedListener;
import com.hazelcast.map.listener.EntryUpdatedListener;
import dev.jetlane.api.Context;
import dev.jetlane.dispatcher.VersionId;
import dev.jetlane.dispatcher.message.RequestBatch;
import dev.jetlane.internals.MapJournals;
import dev.jetlane.threads.Cleanups;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** Emits the requests that are written to this member's partitions of a request map. Each is an item, so that Jet counts
 * requests, and a batch itself stands for its last one. */
final class RequestSource extends AbstractProcessor
        implements EntryAddedListener<String, Object>, EntryUpdatedListener<String, Object> {
    /** Gateways send little to a job that is not answering, and send again whatever a full queue drops. */
    private static final int CAPACITY = 4096;

    private final VersionId id;
    private final Queue<byte[]> arrived = new LinkedBlockingQueue<>(CAPACITY);
    private final WakeSignal arrival = new WakeSignal();
    private ProbeRelay relay = new ProbeRelay();
    private @Nullable RequestBatch emitting;
    private int emitted;
    private long batches;
    private Runnable cleanUp = () -> {};

    RequestSource(VersionId id) {
        this.id = id;
    }

    @Override
    protected void init(Context context) {
        relay = ProbeRelay.shared(context);
        cleanUp = () -> ProbeRelay.release(context);
        IMap<String, Object> requests = context.hazelcastInstance().getMap(id.requestMap());
        // Every request map has a journal, since a plain pipeline may come to read it. A journal frees nothing until it
        // is full, which for batches would be thousands of them.
        MapJournals.stop(context.hazelcastInstance(), id.requestMap());
        UUID listener = requests.addLocalEntryListener(this);
        cleanUp = () -> {
            ProbeRelay.release(context);
            Cleanups.later(() -> requests.removeEntryListener(listener));
        };
    }

    @Override
    public void entryAdded(EntryEvent<String, Object> event) {
        if (event.getValue() instanceof byte[] batch && arrived.offer(batch)) {
            arrival.wake();
        }
    }

    @Override
    public void entryUpdated(EntryEvent<String, Object> event) {
        entryAdded(event);
    }

    @Override
    public boolean complete() {
        if (emitting == null && arrived.isEmpty()) {
            arrival.await(WakeSignal.LONGEST_WAIT);
        }
        boolean room = true;
        while (room && (emitting != null || !arrived.isEmpty())) {
            RequestBatch batch = emitting != null ? emitting : decode(arrived.remove());
            room = batch == null || emit(batch);
            emitting = room ? null : batch;
            relay.sink.wake();
        }
        return false;
    }

    private boolean emit(RequestBatch batch) {
        if (batch.isProbe()) {
            relay.send(batch, batches);
            return true;
        }
        for (int last = batch.items().size() - 1; emitted <= last; emitted++) {
            if (!tryEmit(emitted == last ? batch : batch.items().get(emitted))) {
                return false;
            }
        }
        emitted = 0;
        batches++;
        return true;
    }

    private @Nullable RequestBatch decode(byte[] entry) {
        try {
            return RequestBatch.decode(id.service(), entry);
        } catch (RuntimeException e) {
            getLogger().warning("Ignored an entry of " + id.requestMap() + ": " + e);
            return null;
        }
    }

    @Override
    public boolean isCooperative() {
        return false;
    }

    @Override
    public void close() {
        try {
            cleanUp.run();
        } catch (HazelcastInstanceNotActiveException e) {
            getLogger().fine("The member is stopping, and takes its listeners with it");
        }
    }
}
