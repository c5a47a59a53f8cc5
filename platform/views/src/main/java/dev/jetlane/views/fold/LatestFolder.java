package dev.jetlane.views.fold;

import dev.jetlane.api.Arrival;
import dev.jetlane.binding.Unreadable;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the latest event of each key. Its stored state is only what is needed to rank later events. A deleted key keeps
 * that too, so that an older event from another partition cannot bring its row back.
 */
final class LatestFolder<E> implements Folder<E, LatestFolder.Winner<E>> {
    private static final int LENGTH = 3 * Long.BYTES + Integer.BYTES + 1;

    private final boolean timed;
    private final Function<E, byte[]> row;

    LatestFolder(boolean timed, Function<E, byte[]> row) {
        this.timed = timed;
        this.row = row;
    }

    /** The event is null where the winner was decoded, and so is stored already. */
    record Winner<E>(
            long time,
            Arrival arrival,
            boolean deleted,
            @Nullable Event<E> event) {}

    @Override
    public Winner<E> add(@Nullable Winner<E> winner, Event<E> event) {
        boolean deletes = event.value() == null;
        if (winner != null) {
            // A deletion has no event time, so it ranks by arrival alone.
            boolean byTime = timed && !deletes && !winner.deleted() && event.time() != winner.time();
            if (!(byTime ? event.time() > winner.time() : event.arrival().isAfter(winner.arrival()))) {
                return winner;
            }
        }
        return new Winner<>(event.time(), event.arrival(), deletes, event);
    }

    @Override
    public byte @Nullable [] row(Winner<E> winner) {
        Event<E> event = winner.event();
        if (event == null) {
            return null;
        }
        E value = event.value();
        return value == null ? Entry.NO_ROW : row.apply(value);
    }

    @Override
    public byte[] encode(Winner<E> winner) {
        return ByteBuffer.allocate(LENGTH)
                .putLong(winner.time())
                .putInt(winner.arrival().partition())
                .putLong(winner.arrival().offset())
                .putLong(winner.arrival().timestamp())
                .put((byte) (winner.deleted() ? 1 : 0))
                .array();
    }

    @Override
    public Winner<E> decode(byte[] bytes) {
        if (bytes.length != LENGTH) {
            throw new Unreadable("The state is not that of a latest view");
        }
        var in = ByteBuffer.wrap(bytes);
        return new Winner<>(in.getLong(), new Arrival(in.getInt(), in.getLong(), in.getLong()), in.get() == 1, null);
    }

    @Override
    public boolean isWorthKeeping() {
        return false;
    }

    @Override
    public Winner<E> copy(Winner<E> winner) {
        return winner;
    }
}
