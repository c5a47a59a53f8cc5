package dev.jetlane.views.rows;

import static java.util.Objects.requireNonNull;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastInstanceAware;
import com.hazelcast.map.EntryProcessor;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.DataSerializable;
import dev.jetlane.internals.JsonValues;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts rows of one partition in a view's map, unless a newer run has written to this member. */
final class PutRows
        implements EntryProcessor<String, Object, @Nullable Void>, DataSerializable, HazelcastInstanceAware {
    private static final long serialVersionUID = 1;

    private final transient RowBatch batch;

    /** Null for a backup, which must follow its owner whatever has happened since. */
    private transient RunFence.@Nullable Run run;

    private transient boolean admitted = true;

    PutRows() {
        this(new RowBatch(), null);
    }

    PutRows(RowBatch batch, RunFence.@Nullable Run run) {
        this.batch = batch;
        this.run = run;
    }

    /** Hazelcast calls this on the partition's thread, just before the entries. */
    @Override
    public void setHazelcastInstance(HazelcastInstance member) {
        admitted = run == null || RunFence.of(member).admits(run);
    }

    @Override
    public @Nullable Void process(Map.Entry<String, @Nullable Object> entry) {
        if (!admitted) {
            throw new IllegalStateException("A newer job writes these rows");
        }
        Row row = requireNonNull(batch.rows.get(entry.getKey()));
        byte[] present = JsonValues.bytesOf(entry);
        if (row.length() == 0 ? present != null : present == null || !isSame(present, row)) {
            entry.setValue(row.length() == 0 ? null : JsonValues.wrap(row.bytes()));
        }
        return null;
    }

    private static boolean isSame(byte[] present, Row row) {
        return Arrays.equals(present, JsonValues.HEADER, present.length, row.bytes(), row.offset(), row.bytes().length);
    }

    @Override
    public EntryProcessor<String, Object, @Nullable Void> getBackupProcessor() {
        return new PutRows(batch, null);
    }

    @Override
    public void writeData(ObjectDataOutput out) throws IOException {
        batch.writeData(out);
        out.writeString(run == null ? null : run.map());
        if (run != null) {
            out.writeLong(run.generation());
            out.writeLong(run.stamp());
        }
    }

    @Override
    public void readData(ObjectDataInput in) throws IOException {
        batch.readData(in);
        String map = in.readString();
        run = map == null ? null : new RunFence.Run(map, in.readLong(), in.readLong());
    }
}
