package dev.jetlane.engine.operator;

import dev.jetlane.api.Arrival;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.binding.debezium.ChangeEvents;
import dev.jetlane.binding.debezium.LogPosition;
import dev.jetlane.binding.debezium.TableChange;
import dev.jetlane.binding.debezium.TableRows;
import dev.jetlane.engine.event.Item;
import dev.jetlane.engine.stored.Entry;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps all columns of a table's row, whatever the view shows of them. So a row that cannot be shown has a failure until the
 * table changes it, and a later event still finds the large columns that it leaves out.
 */
public final class TableFolder implements Folder<TableChange, TableFolder.Mirrored> {
    private static final int HEAD = 4 * Long.BYTES + Integer.BYTES + 1;
    private static final int MAX_BYTES = 2 << 20;

    private final ChangeEvents events;
    private final TableRows rows;
    private final RowJson json;

    /** A row, or with no columns the last truncate. */
    public record Mirrored(Arrival arrival, TableChange.Upsert row) {
        static Mirrored of(Item.Event<TableChange> event) {
            return new Mirrored(
                    event.source().arrival(),
                    event.value() instanceof TableChange.Truncate truncate
                            ? new TableChange.Upsert(new byte[0], false, truncate.position())
                            : (TableChange.Upsert) event.value());
        }

        /** In the database. The topic tells that only within a partition, and not for events that are repeated. */
        boolean isAfter(Mirrored other) {
            int order = row.position().order(other.row.position());
            return order == 0 ? arrival.isAfter(other.arrival) : order > 0;
        }
    }

    public TableFolder(ChangeEvents events, TableRows rows, Binding binding) {
        this.events = events;
        this.rows = rows;
        this.json = new RowJson(binding);
    }

    @Override
    public @Nullable Mirrored add(@Nullable Mirrored before, Item.Event<TableChange> event) {
        Mirrored next = Mirrored.of(event);
        if (before != null && before.arrival.isAfter(next.arrival) && !next.isAfter(before)) {
            return null;
        }
        TableChange.Upsert row = before != null && next.row.partial() ? events.merge(before.row, next.row) : next.row;
        if (row.columns().length > MAX_BYTES) {
            throw new Unreadable(
                    "The table's row has %d bytes; the limit is %d. Set the connector's column.exclude.list"
                            .formatted(row.columns().length, MAX_BYTES));
        }
        return new Mirrored(next.arrival, row);
    }

    @Override
    public byte @Nullable [] row(Mirrored state) {
        return state.row.columns().length == 0 ? null : json.write(rows.row(state.row.columns()));
    }

    @Override
    public byte[] encode(Mirrored state) {
        return ByteBuffer.allocate(HEAD + state.row.columns().length)
                .putInt(state.arrival.partition())
                .putLong(state.arrival.offset())
                .putLong(state.arrival.timestamp())
                .putLong(state.row.position().offset())
                .putLong(state.row.position().millis())
                .put((byte) (state.row.partial() ? 1 : 0))
                .put(state.row.columns())
                .array();
    }

    @Override
    public Mirrored decode(byte[] bytes) {
        var in = ByteBuffer.wrap(bytes);
        var arrival = new Arrival(in.getInt(), in.getLong(), in.getLong());
        var position = new LogPosition(in.getLong(), in.getLong());
        return new Mirrored(
                arrival,
                new TableChange.Upsert(Arrays.copyOfRange(bytes, HEAD, bytes.length), in.get() == 1, position));
    }

    @Override
    public Supplier<@Nullable Mirrored> keep(Mirrored state) {
        return () -> state;
    }

    @Override
    public void check() {}

    /** The new version may show other columns. */
    @Override
    public Entry carry(Folder<?, ?> from, Entry entry) {
        byte[] state = entry.state();
        return ViewOperator.entry(
                this,
                entry.key(),
                entry.stamp(),
                state,
                state == null ? null : decode(state),
                entry.notes().withFailure(null));
    }
}
