package dev.jetlane.internals;

import static java.util.Objects.requireNonNull;

import com.hazelcast.jet.core.AbstractProcessor;
import com.hazelcast.jet.core.DAG;
import com.hazelcast.jet.core.Edge;
import com.hazelcast.jet.core.Inbox;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.core.ProcessorSupplier;
import com.hazelcast.jet.core.Vertex;
import com.hazelcast.jet.sql.impl.ExpressionUtil;
import com.hazelcast.jet.sql.impl.JetJoinInfo;
import com.hazelcast.jet.sql.impl.connector.SqlConnector.VertexWithInputConfig;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.DataSerializable;
import com.hazelcast.sql.impl.expression.ExpressionEvalContext;
import com.hazelcast.sql.impl.row.JetSqlRow;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins rows to those of a view, which it holds by their join keys, within {@link QueryMemory} and a slice of time at once. */
final class JoinStage implements ProcessorSupplier, DataSerializable {
    private static final long serialVersionUID = 1;
    private static final int RIGHT = 1;

    private transient @Nullable JetJoinInfo join;
    private transient int[] rightKeys = {};
    private transient int rightColumns;

    /** Adds the stage after the right side's scan. Where there are no keys, each member holds the whole right side. */
    static VertexWithInputConfig add(DAG dag, Vertex right, JetJoinInfo join, int[] rightKeys, int rightColumns) {
        var stage = new JoinStage();
        stage.join = join;
        stage.rightKeys = rightKeys;
        stage.rightColumns = rightColumns;
        Vertex vertex = dag.newUniqueVertex("Join", stage).localParallelism(1);
        Edge held = Edge.from(right).to(vertex, RIGHT).priority(-1).distributed();
        dag.edge(join.isEquiJoin() ? byKey(held, rightKeys) : held.broadcast());
        return new VertexWithInputConfig(
                vertex, join.isEquiJoin() ? left -> byKey(left, join.leftEquiJoinIndices()) : null);
    }

    private static Edge byKey(Edge edge, int[] columns) {
        return edge.distributed()
                .partitioned((JetSqlRow row) -> keyOf(row, columns).hashCode());
    }

    /** Equal wherever SQL finds the values equal. */
    private static List<@Nullable Object> keyOf(JetSqlRow row, int[] columns) {
        var key = new ArrayList<@Nullable Object>(columns.length);
        for (int column : columns) {
            Object value = row.get(column);
            key.add(
                    value instanceof BigDecimal number
                            ? number.stripTrailingZeros()
                            : value instanceof OffsetDateTime time ? time.toInstant() : value);
        }
        return key;
    }

    @Override
    public List<Processor> get(int count) {
        return Stream.<Processor>generate(() -> new Joiner(requireNonNull(join)))
                .limit(count)
                .toList();
    }

    private final class Joiner extends AbstractProcessor {
        private static final int KEY_BYTES = 136;

        private final JetJoinInfo info;
        private final Map<List<@Nullable Object>, List<JetSqlRow>> held = new HashMap<>();
        private long bytes;
        private @Nullable QueryMemory memory;
        private @Nullable ExpressionEvalContext arguments;

        // Where it stands with the left row at the head of the inbox.
        private @Nullable Iterator<JetSqlRow> candidates;
        private boolean matched;
        private @Nullable JetSqlRow pending;

        Joiner(JetJoinInfo info) {
            this.info = info;
        }

        @Override
        protected void init(Processor.Context context) {
            memory = new QueryMemory(context.jobId());
            arguments = ExpressionEvalContext.from(context);
        }

        @Override
        public void process(int ordinal, Inbox inbox) {
            TimeSlice slice = TimeSlice.start();
            while (inbox.peek() instanceof JetSqlRow row && !slice.isOver() && (pending == null || tryEmit(pending))) {
                pending = null;
                if (ordinal == RIGHT ? hold(row) : step(row)) {
                    inbox.remove();
                }
            }
        }

        private boolean hold(JetSqlRow right) {
            List<@Nullable Object> key = keyOf(right, rightKeys);
            if (!key.contains(null)) {
                held.computeIfAbsent(key, any -> new ArrayList<>(1)).add(right);
                bytes += QueryMemory.sizeOf(right);
                requireNonNull(memory).holds(bytes + (long) held.size() * KEY_BYTES);
            }
            return true;
        }

        /** Tries one pair. Returns true once the left row is done with. */
        private boolean step(JetSqlRow left) {
            if (candidates == null) {
                candidates = held.getOrDefault(keyOf(left, info.leftEquiJoinIndices()), List.of())
                        .iterator();
                matched = false;
            }
            if (candidates.hasNext()) {
                pending = ExpressionUtil.join(left, candidates.next(), info.condition(), requireNonNull(arguments));
            } else if (!matched && info.isLeftOuter()) {
                pending = left.extendedRow(rightColumns);
            } else {
                candidates = null;
                return true;
            }
            matched |= pending != null;
            return false;
        }

        @Override
        public void close() {
            if (memory != null) {
                memory.release();
            }
        }

        @Override
        public boolean closeIsCooperative() {
            return true;
        }
    }

    @Override
    public void writeData(ObjectDataOutput out) throws IOException {
        out.writeObject(join);
        out.writeIntArray(rightKeys);
        out.writeInt(rightColumns);
    }

    @Override
    public void readData(ObjectDataInput in) throws IOException {
        join = in.readObject();
        rightKeys = requireNonNull(in.readIntArray());
        rightColumns = in.readInt();
    }
}
