package dev.jetlane.gateway.live;

import dev.jetlane.views.rows.Row;
import dev.jetlane.views.rows.RowPage;
import dev.jetlane.views.rows.Rows;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Follows all rows: a listing first, and then the keys that changed. Past a limit of those, it lists them all again. */
final class ViewBacklog implements StreamBacklog {
    static final int MAX_CHANGED_KEYS = 20_000;

    private static final int BYTES_AT_ONCE = 512 * 1024;
    private static final int MAX_ROWS_AT_ONCE = 5000;

    private final Supplier<Rows> current;

    /** Guarded by this, as is {@link #listingOwed}. */
    private final Set<String> changed = new LinkedHashSet<>();

    private boolean listingOwed = true;

    /** The rows that are being listed, or null between listings. */
    private @Nullable Rows listing;

    private @Nullable String cursor;
    private boolean listedBefore;
    private int rowsAtOnce = 20;

    ViewBacklog(Supplier<Rows> current, boolean reconnected) {
        this.current = current;
        this.listedBefore = reconnected;
    }

    @Override
    public synchronized void changed(String key) {
        if (!listingOwed && changed.add(key) && changed.size() > MAX_CHANGED_KEYS) {
            startOver();
        }
    }

    @Override
    public synchronized void startOver() {
        listingOwed = true;
        changed.clear();
    }

    @Override
    public void writeNext(EventBuffer events) {
        Rows rows = current.get();
        // A listing runs to its end even if another is owed, so that the last keys of a busy view get their turn.
        if (listing != null && !listing.map().getName().equals(rows.map().getName())) {
            listing = null;
        }
        if (listing == null && takeListing()) {
            if (listedBefore) {
                events.reset();
            }
            listing = rows;
            cursor = null;
            listedBefore = true;
        }
        if (listing != null) {
            writePage(listing, events);
        } else {
            writeChanges(rows, events);
        }
    }

    private void writePage(Rows rows, EventBuffer events) {
        RowPage page = rows.page(cursor, rowsAtOnce, null);
        page.rows().forEach(entry -> events.row(entry.getKey(), entry.getValue().json()));
        fit(page.rows().size(), events);
        cursor = page.next();
        if (cursor == null) {
            listing = null;
            events.synced();
        }
    }

    private void writeChanges(Rows rows, EventBuffer events) {
        List<String> keys = takeChanged();
        if (keys.isEmpty()) {
            return;
        }
        try {
            @Nullable Row[] found = rows.getAll(keys);
            for (int i = 0; i < found.length; i++) {
                Row row = found[i];
                events.row(keys.get(i), row == null ? null : row.json());
            }
            fit(keys.size(), events);
        } catch (RuntimeException e) {
            keys.forEach(this::changed);
            throw e;
        }
    }

    /** Sizes the next read by the rows of this one. */
    private void fit(int rows, EventBuffer events) {
        if (rows > 0) {
            rowsAtOnce = Math.max(1, Math.min(MAX_ROWS_AT_ONCE, BYTES_AT_ONCE / (events.size() / rows)));
        }
    }

    private synchronized boolean takeListing() {
        boolean owed = listingOwed;
        listingOwed = false;
        return owed;
    }

    private synchronized List<String> takeChanged() {
        List<String> keys = changed.stream().limit(rowsAtOnce).toList();
        keys.forEach(changed::remove);
        return keys;
    }
}
