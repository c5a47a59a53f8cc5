package dev.jetlane.internals;

import static java.util.Objects.requireNonNull;

import com.hazelcast.jet.core.Outbox;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.impl.processor.ProcessorWrapper;
import com.hazelcast.sql.impl.row.JetSqlRow;
import org.jspecify.annotations.Nullable;

/**
 * One of the processors that make a query's rows. Jet bounds its queues by count, so wide rows could fill the heap on their way
 * to the next stage. This holds the latest, as many as may be queued, within {@link QueryMemory}.
 */
final class QueuedRows extends ProcessorWrapper {
    static final int QUEUE_SIZE = 256;

    /** Two queues, and the inboxes that they were drained to. */
    private final long[] sizes = new long[4 * QUEUE_SIZE];

    private int oldest;
    private long bytes;
    private @Nullable QueryMemory memory;

    QueuedRows(Processor stage) {
        super(stage);
    }

    @Override
    protected void initWrapper(Outbox outbox, Processor.Context context) {
        memory = new QueryMemory(context.jobId());
    }

    @Override
    protected Outbox wrapOutbox(Outbox outbox) {
        return new Outbox() {
            @Override
            public boolean offer(int ordinal, Object item) {
                return counted(outbox.offer(ordinal, item), item);
            }

            @Override
            public boolean offer(int[] ordinals, Object item) {
                return counted(outbox.offer(ordinals, item), item);
            }

            @Override
            public boolean offerToSnapshot(Object key, Object value) {
                return outbox.offerToSnapshot(key, value);
            }

            @Override
            public int bucketCount() {
                return outbox.bucketCount();
            }

            @Override
            public boolean hasUnfinishedItem() {
                return outbox.hasUnfinishedItem();
            }
        };
    }

    private boolean counted(boolean queued, Object item) {
        if (queued && item instanceof JetSqlRow row) {
            long size = QueryMemory.sizeOf(row);
            bytes += size - sizes[oldest];
            sizes[oldest] = size;
            oldest = (oldest + 1) % sizes.length;
            requireNonNull(memory).holds(bytes);
        }
        return queued;
    }

    @Override
    public void close() throws Exception {
        if (memory != null) {
            memory.release();
        }
        super.close();
    }
}
