package dev.jetlane.dispatcher.job;

import com.hazelcast.core.EntryEvent;
import com.hazelcast.core.HazelcastInstanceNotActiveException;
import com.hazelcast.jet.core.AbstractProcessor;
import com.hazelcast.map.IMap;
import com.hazelcast.map.listener.EntryAddedListener;
import com.hazelcast.map.listener.EntryUpdatedListener;
import dev.jetlane.dispatcher.VersionId;
import dev.jetlane.internals.MapJournals;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.LinkedBlockingQueue;

/** Emits each batch that is written to this member's partitions of a request map. */
final class RequestSource extends AbstractProcessor
        implements EntryAddedListener<String, Object>, EntryUpdatedListener<String, Object> {
    /** Gateways send little to a job that is not answering, and send again whatever a full queue drops. */
    private static final int CAPACITY = 4096;

    private final VersionId id;
    private final Queue<byte[]> arrived = new LinkedBlockingQueue<>(CAPACITY);
    private final WakeSignal arrival = new WakeSignal();
    private WakeSignal sink = new WakeSignal();
    private Runnable cleanUp = () -> {};

    RequestSource(VersionId id) {
        this.id = id;
    }

    @Override
    protected void init(Context context) {
        sink = WakeSignal.shared(context);
        cleanUp = () -> WakeSignal.release(context);
        IMap<String, Object> requests = context.hazelcastInstance().getMap(id.requestMap());
        // Every request map has a journal, since a plain pipeline may come to read it. A journal frees nothing until it
        // is full, which for batches would be thousands of them.
        MapJournals.stop(context.hazelcastInstance(), id.requestMap());
        UUID listener = requests.addLocalEntryListener(this);
        cleanUp = () -> {
            WakeSignal.release(context);
            requests.removeEntryListener(listener);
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
        if (arrived.isEmpty()) {
            arrival.await(WakeSignal.LONGEST_WAIT);
        }
        for (byte[] batch = arrived.peek(); batch != null && tryEmit(batch); batch = arrived.peek()) {
            arrived.remove();
            sink.wake();
        }
        return false;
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
