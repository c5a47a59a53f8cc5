package dev.jetlane.internals;

import static java.util.Objects.requireNonNull;

import com.hazelcast.internal.util.HashUtil;
import com.hazelcast.jet.core.AbstractProcessor;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.core.ProcessorSupplier;
import com.hazelcast.jet.impl.util.Util;
import com.hazelcast.jet.sql.impl.connector.keyvalue.KvRowProjector;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.DataSerializable;
import com.hazelcast.query.impl.getters.Extractors;
import com.hazelcast.spi.impl.NodeEngine;
import com.hazelcast.sql.impl.QueryException;
import com.hazelcast.sql.impl.SqlErrorCode;
import com.hazelcast.sql.impl.exec.scan.index.IndexFilter;
import com.hazelcast.sql.impl.expression.ExpressionEvalContext;
import com.hazelcast.sql.impl.row.JetSqlRow;
import dev.jetlane.binding.index.RowIndex;
import dev.jetlane.refusal.Refused;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The source of an SQL query that reads a {@link JsonIndex}, one on each member. */
final class IndexScanStage implements ProcessorSupplier, DataSerializable {
    private static final long serialVersionUID = 1;

    private transient String map = "";
    private transient String index = "";
    private transient @Nullable IndexFilter filter;
    private transient boolean descending;
    private transient KvRowProjector.@Nullable Supplier columns;

    IndexScanStage() {}

    /** The columns' own filter must repeat the index's. */
    IndexScanStage(
            String map,
            String index,
            @Nullable IndexFilter filter,
            boolean descending,
            KvRowProjector.Supplier columns) {
        this.map = map;
        this.index = index;
        this.filter = filter;
        this.descending = descending;
        this.columns = columns;
    }

    @Override
    public List<Processor> get(int count) {
        return Stream.<Processor>generate(Scan::new).limit(count).toList();
    }

    private final class Scan extends AbstractProcessor {
        private final BitSet own = new BitSet();
        private int partitions;
        private @Nullable IndexCursor cursor;
        private @Nullable KvRowProjector projector;
        private @Nullable JetSqlRow pending;

        @Override
        protected void init(Processor.Context context) {
            IntStream.of(context.processorPartitions()).forEach(own::set);
            if (own.isEmpty()) {
                return;
            }
            ExpressionEvalContext arguments = ExpressionEvalContext.from(context);
            projector = requireNonNull(columns)
                    .get(
                            arguments,
                            Extractors.newBuilder(arguments.getSerializationService())
                                    .build());
            NodeEngine node = Util.getNodeEngine(context.hazelcastInstance());
            partitions = node.getPartitionService().getPartitionCount();
            RowIndex definition = RowIndex.withId(index).orElseThrow();
            JsonIndex found = new JsonIndexes(node, map).find(definition);
            try {
                if (found != null) {
                    cursor = new IndexCursor(
                            found,
                            new IndexFilterRanges(definition, arguments).of(filter, descending),
                            descending,
                            null);
                }
                if (cursor == null || !own.stream().allMatch(cursor.partitions()::get)) {
                    throw IndexCursor.changing();
                }
            } catch (Refused e) {
                throw passing(e);
            }
        }

        @Override
        public boolean complete() {
            TimeSlice slice = TimeSlice.start();
            while (!slice.isOver() && (pending == null || tryEmit(pending))) {
                pending = null;
                IndexCursor.Hit hit = next();
                if (hit == null) {
                    return true;
                }
                if (own.get(HashUtil.hashToIndex(hit.keyData.getPartitionHash(), partitions))) {
                    pending = requireNonNull(projector).project(hit.keyData, hit.valueData);
                }
            }
            return false;
        }

        private IndexCursor.@Nullable Hit next() {
            try {
                return cursor == null ? null : cursor.next();
            } catch (Refused e) {
                throw passing(e);
            }
        }

        @Override
        public void close() {
            if (cursor != null) {
                cursor.close();
            }
        }

        @Override
        public boolean closeIsCooperative() {
            return true;
        }
    }

    private static QueryException passing(Refused cause) {
        return QueryException.error(SqlErrorCode.RESTARTABLE_ERROR, cause.getMessage());
    }

    @Override
    public void writeData(ObjectDataOutput out) throws IOException {
        out.writeString(map);
        out.writeString(index);
        out.writeObject(filter);
        out.writeBoolean(descending);
        out.writeObject(columns);
    }

    @Override
    public void readData(ObjectDataInput in) throws IOException {
        map = requireNonNull(in.readString());
        index = requireNonNull(in.readString());
        filter = in.readObject();
        descending = in.readBoolean();
        columns = in.readObject();
    }
}
