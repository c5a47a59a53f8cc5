package dev.jetlane.views.rows;

import static java.util.Objects.requireNonNull;

import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.DataSerializable;
import dev.jetlane.refusal.Refused;
import java.io.IOException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one member's index holds of a page. */
final class MemberRows implements DataSerializable {
    /** In the query's order. */
    final Map<String, Row> rows = new LinkedHashMap<>();

    /** Those that the member's index held throughout. */
    BitSet partitions = new BitSet();

    boolean more;

    @Nullable
    Refused refusal;

    @Override
    public void writeData(ObjectDataOutput out) throws IOException {
        Row.write(rows, out);
        out.writeLongArray(partitions.toLongArray());
        out.writeBoolean(more);
        out.writeObject(refusal);
    }

    @Override
    public void readData(ObjectDataInput in) throws IOException {
        Row.read(rows, in);
        partitions = BitSet.valueOf(requireNonNull(in.readLongArray()));
        more = in.readBoolean();
        refusal = in.readObject();
    }
}
