package dev.jetlane.engine.operator;

import dev.jetlane.engine.stored.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One shard's entries of a view that is built on views, and the messages that it has for other shards. */
final class DerivedState {
    final EntryTally tally = new EntryTally();

    /** By the key of the view's own rows. */
    final PlainEntries rows = new PlainEntries(Entry.NO_SLICE, tally);

    /** What is remembered of a source's rows, by their keys. */
    final PlainEntries sources = new PlainEntries(1, tally);

    /** For a join: which rows want which of the other view's. */
    final PlainEntries links = new PlainEntries(2, tally);

    /** The names of the stored links, in order, so that those of one foreign key lie together. */
    final NavigableSet<String> linkNames = new TreeSet<>();

    List<Output> messages = new ArrayList<>();

    Stream<PlainEntries> all() {
        return Stream.of(rows, sources, links);
    }

    PlainEntries of(Entry entry) {
        return entry.slice() == rows.kind() ? rows : entry.slice() == sources.kind() ? sources : links;
    }

    void send(String loop, String key, List<byte @Nullable []> parts) {
        messages.add(new Output(loop, key, Parts.pack(parts), Map.of()));
    }
}
