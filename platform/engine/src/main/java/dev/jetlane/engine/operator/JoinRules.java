package dev.jetlane.engine.operator;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;

import dev.jetlane.api.Functions;
import dev.jetlane.api.spec.ViewBody;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.JsonReader;
import dev.jetlane.engine.event.Keys;
import dev.jetlane.engine.stored.Entry;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A join by a foreign key. A row's shard asks the shard of its foreign key for the other view's row, and is sent that row
 * then and whenever it changes. So only a row's own shard ever writes it. Until the first answer, a row stays as it was.
 */
final class JoinRules<S, J> implements DerivedRules {
    private static final int OWN = 0;
    private static final int OTHER = 1;

    // What a message asks: its first part. Then come a key, and for an answer the other view's row.
    private static final byte[] LINK = {'+'};
    private static final byte[] UNLINK = {'-'};
    private static final byte[] ANSWER = {'='};

    // The parts of a row's state.
    private static final int SOURCE = 0;
    private static final int FOREIGN_KEY = 1;
    private static final int ANSWERED = 2;
    private static final int JOINED = 3;

    private static final byte[] YES = {};

    private final SourceRowReader<S> source;
    private final JsonReader<J> other;
    private final Functions.Extract<S, ?> foreignKey;
    private final Functions.Join<S, J, ?> row;
    private final String loop;
    private final RowJson json;

    JoinRules(ViewBody.Joined<S, J, ?> body, String loop, Binding binding) {
        this.source = new SourceRowReader<>(body.rows(), binding);
        this.other = binding.rows(body.other().rowType());
        this.foreignKey = body.foreignKey();
        this.row = body.row();
        this.loop = loop;
        this.json = new RowJson(binding);
    }

    @Override
    public void take(int branch, String key, byte @Nullable [] value, DerivedState state) {
        if (branch == OWN) {
            follow(key, value, state);
        } else if (branch == OTHER && value == null) {
            // Removed at the staging, once those that want it have heard.
            state.sources.put(key, Parts.pack(singletonList(null)));
        } else if (branch == OTHER && !Arrays.equals(value, Parts.get(state.sources.state(key), 0))) {
            state.sources.put(key, Parts.pack(singletonList(value)));
        } else if (branch != OTHER) {
            receive(key, Parts.get(value, 0), requireNonNull(Parts.text(value, 1)), Parts.get(value, 2), state);
        }
    }

    private void follow(String key, byte @Nullable [] value, DerivedState state) {
        Entry before = state.rows.get(key);
        byte[] held = before == null ? null : before.state();
        String linked = Parts.text(held, FOREIGN_KEY);
        S read = null;
        String wanted = null;
        String failure = null;
        try {
            read = source.read(value);
            Object named = read == null ? null : foreignKey.from(read);
            // No row has the empty key.
            wanted = named == null || named.toString().isEmpty() ? null : Keys.requireUsable(named.toString());
        } catch (Throwable e) {
            failure = SourceRowReader.reason(e);
        }
        boolean moves = !Objects.equals(linked, wanted);
        if (moves && linked != null) {
            state.send(loop, linked, asList(UNLINK, Parts.of(key), null));
        }
        if (moves && wanted != null) {
            state.send(loop, wanted, asList(LINK, Parts.of(key), null));
        }
        if (failure != null) {
            state.rows.put(key, Parts.pack(asList(value, null, null, null)), null, failure);
        } else if (read == null) {
            state.rows.remove(key);
        } else if (wanted == null || (!moves && Parts.get(held, ANSWERED) != null)) {
            show(key, requireNonNull(value), wanted, moves ? null : Parts.get(held, JOINED), state);
        } else {
            state.rows.put(
                    key,
                    Parts.pack(asList(value, Parts.of(wanted), null, null)),
                    before == null ? null : before.row(),
                    null);
        }
    }

    private void receive(
            String key, byte @Nullable [] asks, String about, byte @Nullable [] joined, DerivedState state) {
        if (Arrays.equals(asks, LINK)) {
            state.links.put(linkName(key, about), YES);
            answer(key, about, state);
        } else if (Arrays.equals(asks, UNLINK)) {
            state.links.remove(linkName(key, about));
        } else {
            byte[] held = state.rows.state(key);
            if (about.equals(Parts.text(held, FOREIGN_KEY))) {
                show(key, requireNonNull(Parts.get(held, SOURCE)), about, joined, state);
            }
        }
    }

    private void show(String key, byte[] own, @Nullable String linked, byte @Nullable [] joined, DerivedState state) {
        byte[] held = Parts.pack(asList(own, Parts.of(linked), YES, joined));
        try {
            state.rows.put(
                    key,
                    held,
                    json.write(row.join(source.json().read(own), joined == null ? null : other.read(joined))),
                    null);
        } catch (Throwable e) {
            state.rows.put(key, held, null, SourceRowReader.reason(e));
        }
    }

    private void answer(String otherKey, String key, DerivedState state) {
        state.send(loop, key, asList(ANSWER, Parts.of(otherKey), Parts.get(state.sources.state(otherKey), 0)));
    }

    /** The length comes first, so that one key's links are never among those of a longer key. */
    private static String linkName(String otherKey, String key) {
        return otherKey.length() + ":" + otherKey + key;
    }

    /** However often a row of the other view has changed since the last staging, those that want it hear of it once. */
    @Override
    public void flush(DerivedState state) {
        NavigableSet<String> fresh =
                state.sources.changedKeys().isEmpty() ? new TreeSet<>() : new TreeSet<>(state.links.changedKeys());
        for (String otherKey : List.copyOf(state.sources.changedKeys())) {
            String prefix = linkName(otherKey, "");
            Stream.of(state.linkNames, fresh)
                    .flatMap(
                            names -> names.tailSet(prefix, true).stream()
                                    .takeWhile(name -> name.startsWith(prefix))
                                    .toList()
                                    .stream())
                    .distinct()
                    .filter(name -> state.links.get(name) != null)
                    .forEach(name -> answer(otherKey, name.substring(prefix.length()), state));
            if (Parts.get(state.sources.state(otherKey), 0) == null) {
                state.sources.remove(otherKey);
            }
        }
    }

    @Override
    public void retry(Entry failed, DerivedState state) {
        follow(failed.key(), Parts.get(failed.state(), SOURCE), state);
    }
}
