package dev.jetlane.engine.operator;

import static java.util.Arrays.asList;
import static java.util.Objects.requireNonNull;

import dev.jetlane.api.spec.ViewBody;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.StateCodec;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.engine.event.Failures;
import dev.jetlane.engine.event.Keys;
import dev.jetlane.engine.stored.Entry;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Totals by group. A source row's shard remembers the share that it has given, and to which group. When the row changes, it
 * sends the group's shard the old share to take off and the new one to add.
 */
final class GroupRules<S, R> implements DerivedRules {
    // The parts of what is remembered of a source's row. The row itself is kept only where it has failed.
    private static final int GROUP = 0;
    private static final int SHARE = 1;
    private static final int FAILED_ROW = 2;

    private final SourceRowReader<S> source;
    private final ViewBody.Grouped<S, R> body;
    private final StateCodec<R> totals;
    private final String loop;
    private final RowJson json;

    GroupRules(ViewBody.Grouped<S, R> body, String loop, Binding binding) {
        this.source = new SourceRowReader<>(body.rows(), binding);
        this.body = body;
        this.totals = binding.state(body.rowType(), null);
        this.loop = loop;
        this.json = new RowJson(binding);
    }

    @Override
    public void take(int branch, String key, byte @Nullable [] value, DerivedState state) {
        if (branch == 0) {
            follow(key, value, state);
        } else {
            add(key, Parts.get(value, 0), Parts.get(value, 1), state);
        }
    }

    private void follow(String key, byte @Nullable [] value, DerivedState state) {
        byte[] held = state.sources.state(key);
        String oldGroup = Parts.text(held, GROUP);
        byte[] oldShare = Parts.get(held, SHARE);
        String group = null;
        byte[] share = null;
        try {
            S read = source.read(value);
            if (read == null) {
                state.sources.remove(key);
            } else {
                String named = groupOf(read);
                share = requireSmall(
                        totals.write(requireNonNull(body.share().from(read), "The row gave a null share")));
                group = named;
                state.sources.put(key, Parts.pack(asList(Parts.of(group), share, null)));
            }
        } catch (Throwable e) {
            state.sources.put(key, Parts.pack(asList(null, null, value)), null, SourceRowReader.reason(e));
        }
        boolean stays = Objects.equals(oldGroup, group);
        if (oldGroup != null && !stays) {
            state.send(loop, oldGroup, asList(null, oldShare));
        }
        if (group != null && !(stays && Arrays.equals(oldShare, share))) {
            state.send(loop, group, asList(share, stays ? oldShare : null));
        }
    }

    private String groupOf(S row) {
        Object group = body.key().from(row);
        if (group == null) {
            throw new Unreadable(
                    "The row has no group; leave such rows out with filter, or give them a group of their own");
        }
        return Keys.requireUsable(group.toString());
    }

    private static byte[] requireSmall(byte[] share) {
        if (share.length > RowJson.MAX_BYTES) {
            throw new Unreadable(
                    "The total would have %d bytes; the limit is %d".formatted(share.length, RowJson.MAX_BYTES));
        }
        return share;
    }

    /** A group's state is the number of its rows, and their total. */
    private void add(String group, byte @Nullable [] added, byte @Nullable [] removed, DerivedState state) {
        byte[] held = state.rows.state(group);
        if (held == null && removed != null) {
            throw new Unreadable("It takes off a share whose adding is a dead letter; replay both");
        }
        long count = (held == null ? 0 : ByteBuffer.wrap(held).getLong())
                + (added == null ? 0 : 1)
                - (removed == null ? 0 : 1);
        if (count == 0) {
            state.rows.remove(group);
            return;
        }
        try {
            R total = held == null ? null : totals.read(Arrays.copyOfRange(held, Long.BYTES, held.length));
            if (added != null) {
                total = total == null
                        ? totals.read(added)
                        : requireNonNull(body.plus().merge(total, totals.read(added)), "plus gave null");
            }
            if (removed != null) {
                total = requireNonNull(
                        body.minus().merge(requireNonNull(total), totals.read(removed)), "minus gave null");
            }
            byte[] bytes = requireSmall(totals.write(requireNonNull(total)));
            state.rows.put(
                    group,
                    ByteBuffer.allocate(Long.BYTES + bytes.length)
                            .putLong(count)
                            .put(bytes)
                            .array(),
                    json.write(total),
                    null);
        } catch (Throwable e) {
            throw Failures.asUnreadable("The total", e);
        }
    }

    @Override
    public void retry(Entry failed, DerivedState state) {
        follow(failed.key(), Parts.get(failed.state(), FAILED_ROW), state);
    }

    @Override
    public void check() {
        totals.check();
    }
}
