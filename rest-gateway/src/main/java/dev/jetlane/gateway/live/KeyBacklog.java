package dev.jetlane.gateway.live;

import dev.jetlane.views.rows.Row;
import dev.jetlane.views.rows.Rows;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Follows one row. */
final class KeyBacklog implements StreamBacklog {
    private final Supplier<Rows> rows;
    private final String key;
    private final boolean reconnected;
    private final AtomicLong changes = new AtomicLong(1);
    private long changesSeen;
    private byte @Nullable [] sent;

    KeyBacklog(Supplier<Rows> rows, String key, boolean reconnected) {
        this.rows = rows;
        this.reconnected = reconnected;
        this.key = key;
    }

    @Override
    public void changed(String same) {
        changes.incrementAndGet();
    }

    @Override
    public void startOver() {
        changes.incrementAndGet();
    }

    @Override
    public void writeNext(EventBuffer events) {
        long now = changes.get();
        if (now == changesSeen) {
            return;
        }
        Row row = rows.get().get(key);
        byte[] json = row == null ? null : row.json();
        if (changesSeen == 0 && reconnected) {
            events.reset();
        }
        if (!Arrays.equals(json, sent)) {
            events.row(key, json);
        }
        if (changesSeen == 0) {
            events.synced();
        }
        sent = json;
        changesSeen = now;
    }
}
