package dev.jetlane.engine.operator;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.jetlane.engine.stored.Entry;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Entries of one kind whose states are bytes, with the changes since the last staging kept apart. */
final class PlainEntries {
    private final long kind;
    private final EntryTally tally;
    private final Map<String, Entry> stored = new HashMap<>();
    private Map<String, Entry> changed = new LinkedHashMap<>();

    /** The kind takes the place of a slice in its entries. */
    PlainEntries(long kind, EntryTally tally) {
        this.kind = kind;
        this.tally = tally;
    }

    long kind() {
        return kind;
    }

    @Nullable
    Entry get(String key) {
        Entry entry = changed.get(key);
        return entry == null ? stored.get(key) : entry.isRemoval() ? null : entry;
    }

    byte @Nullable [] state(String key) {
        Entry entry = get(key);
        return entry == null ? null : entry.state();
    }

    void put(String key, byte[] state) {
        put(key, state, null, null);
    }

    void put(String key, byte[] state, byte @Nullable [] row, @Nullable String failure) {
        if (changed.put(key, new Entry(key, kind, 0, row, state, Entry.Notes.of(null, failure, 0))) == null) {
            tally.touch();
        }
    }

    void remove(String key) {
        if (stored.containsKey(key)) {
            changed.put(key, Entry.removal(key, kind, 0));
        } else {
            changed.remove(key);
        }
    }

    Set<String> changedKeys() {
        return changed.keySet();
    }

    /** The keys that had a failure at the last staging. It reads every entry. */
    List<String> failing() {
        return stored.values().stream()
                .filter(entry -> entry.notes().failure() != null)
                .map(Entry::key)
                .toList();
    }

    void prepare(long stamp, Changes changes) {
        changed.values()
                .forEach(entry -> changes.entries()
                        .add(new Entry(entry.key(), kind, stamp, entry.row(), entry.state(), entry.notes())));
    }

    /** Takes an entry as stored, and returns the one that it replaces. */
    @CanIgnoreReturnValue
    @Nullable
    Entry store(Entry entry) {
        Entry before = entry.isRemoval() ? stored.remove(entry.key()) : stored.put(entry.key(), entry);
        tally.replace(before, entry);
        return before;
    }

    /** Forgets everything that has not been stored. */
    void release() {
        changed = new LinkedHashMap<>();
    }

    Stream<Supplier<@Nullable Entry>> entries() {
        return stored.keySet().stream().map(key -> () -> stored.get(key));
    }
}
