package dev.jetlane.internals;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.hazelcast.jet.config.JobConfigArguments;
import com.hazelcast.jet.core.Inbox;
import com.hazelcast.jet.core.Outbox;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.impl.processor.GroupP;
import com.hazelcast.jet.impl.processor.ProcessorWrapper;
import com.hazelcast.jet.impl.processor.SortP;
import com.hazelcast.jet.impl.util.ArrayDequeInbox;
import com.hazelcast.jet.impl.util.ProgressTracker;
import com.hazelcast.sql.impl.row.JetSqlRow;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of Hazelcast's processors that sort, group or join the rows of a query. It holds them within {@link QueryMemory}, and
 * works a slice of time at once.
 */
final class BoundedStage extends ProcessorWrapper {
    private static final PrivateField<PriorityQueue<JetSqlRow>> SORTED =
            new PrivateField<>(SortP.class, "priorityQueue");
    private static final PrivateField<Map<?, ?>> GROUPS = new PrivateField<>(GroupP.class, "keyToAcc");
    private static final Pattern COLLECTS_ALL = Pattern.compile("(?i)\\bJSON_(ARRAY|OBJECT)AGG\\b");
    private static final Pattern COLLECTS_DISTINCT = Pattern.compile("(?i)\\bDISTINCT\\b");
    private static final int GROUP_BYTES = 128;
    private static final int LEAST_PRUNING = 1024;

    private final boolean feedsCaller;
    private final ArrayDequeInbox one = new ArrayDequeInbox(new ProgressTracker());
    private @Nullable QueryMemory memory;
    private long bytes;

    private long wanted = Long.MAX_VALUE;
    /** As many rows as are wanted come no later than this one. */
    private @Nullable JetSqlRow worst;

    private int groups;
    private boolean collectsAll;
    private @Nullable Set<Integer> distinct;

    /** A sort that feeds the caller keeps only as many rows as the caller will read. */
    BoundedStage(Processor stage, boolean feedsCaller) {
        super(stage);
        this.feedsCaller = feedsCaller;
    }

    @Override
    protected void initWrapper(Outbox outbox, Processor.Context context) {
        memory = new QueryMemory(context.jobId());
        String query = requireNonNullElse(context.jobConfig().getArgument(JobConfigArguments.KEY_SQL_QUERY_TEXT), "");
        wanted = feedsCaller ? QueryBounds.sortedRowsOf(query) : Long.MAX_VALUE;
        collectsAll = COLLECTS_ALL.matcher(query).find();
        distinct = COLLECTS_DISTINCT.matcher(query).find() ? new HashSet<>() : null;
    }

    @Override
    public void process(int ordinal, Inbox inbox) {
        TimeSlice slice = TimeSlice.start();
        while (!inbox.isEmpty() && !slice.isOver()) {
            Object item = requireNonNull(inbox.peek());
            if (!isTooLate(item)) {
                if (one.isEmpty()) {
                    one.queue().add(item);
                }
                super.process(ordinal, one);
                if (!one.isEmpty()) {
                    return;
                }
                account(ordinal, item);
            }
            inbox.remove();
        }
    }

    private boolean isTooLate(Object item) {
        return worst != null && SORTED.get(getWrapped()).comparator().compare((JetSqlRow) item, worst) >= 0;
    }

    private void account(int ordinal, Object item) {
        long size = item instanceof JetSqlRow row ? QueryMemory.sizeOf(row) : GROUP_BYTES;
        if (getWrapped() instanceof SortP) {
            bytes += size;
            prune(SORTED.get(getWrapped()));
        } else if (getWrapped() instanceof GroupP) {
            int before = groups;
            groups = GROUPS.get(getWrapped()).size();
            boolean kept = groups > before
                    || collectsAll
                    || (distinct != null
                            && item instanceof JetSqlRow row
                            && distinct.add(Arrays.hashCode(row.getValues())));
            bytes += kept ? size + GROUP_BYTES : 0;
        } else if (ordinal == 1) {
            // A hash join makes all the pairs of one left row at once.
            bytes += 2 * size + GROUP_BYTES;
        }
        requireNonNull(memory).holds(bytes);
    }

    private void prune(PriorityQueue<JetSqlRow> rows) {
        if (rows.size() - wanted >= Math.max(wanted, LEAST_PRUNING)) {
            List<JetSqlRow> best = Stream.generate(rows::remove).limit(wanted).toList();
            rows.clear();
            rows.addAll(best);
            worst = best.get(best.size() - 1);
            bytes = best.stream().mapToLong(QueryMemory::sizeOf).sum();
        }
    }

    @Override
    public void close() throws Exception {
        if (memory != null) {
            memory.release();
        }
        super.close();
    }
}
