package dev.jetlane.messaging.ledger;

import dev.jetlane.messaging.client.protocol.Answer;
import dev.jetlane.messaging.client.protocol.Call;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One subscription's state. Feed it the records that it {@linkplain #wanted wants}; once it {@linkplain #isRestored is
 * restored}, give it calls and {@linkplain #advance advance} it. Each {@link Step} says what to make durable before its
 * answers may be sent, which is why order, attempts and leases survive the owner.
 *
 * @param <C> says where a call's answer goes
 */
public final class Ledger<C> {
    /** The source that is the subscription's own dead-letter topic; the others are the topic's partitions. */
    public static final int REPLAYS = -1;

    private final Rules rules;
    private final Lanes lanes;
    private final Window window;
    private final Leases leases;
    private final Desk<C> desk;
    private final List<Failed> deadLetters = new ArrayList<>();
    private boolean changed;

    /** A record that used up its attempts. */
    public record Failed(Item item, String reason) {}

    /** An answer and where it goes. */
    public record Reply<C>(C caller, Answer answer) {}

    /** The checkpoint, null where nothing changed, and the dead letters must be committed together, before any reply. */
    public record Step<C>(@Nullable Checkpoint checkpoint, List<Failed> deadLetters, List<Reply<C>> replies) {}

    /** Leases and back-offs start anew, since consumers could not reach anyone in between. */
    public Ledger(Rules rules, Checkpoint saved, long now) {
        this.rules = rules;
        this.lanes = new Lanes(rules.mode().keepsKeyOrder());
        this.window = new Window(rules, lanes);
        this.leases = new Leases(rules, window, lanes, this::bury);
        this.desk = new Desk<>(rules, leases, saved, now);
        saved.sources().forEach(source -> window.add(saved.cursor(source)));
    }

    /** Starts a source at an offset, unless it is known already. */
    public void follow(int source, long start) {
        window.add(new Cursor(source, start, source == REPLAYS ? start : Long.MAX_VALUE));
    }

    /** Delivers the dead letters before this offset once more, each with a full set of attempts. */
    public void replayUpTo(long end) {
        Cursor cursor = window.cursor(REPLAYS);
        cursor.limit = Math.max(cursor.limit, end);
        changed = true;
    }

    public long replayedUpTo() {
        return window.cursor(REPLAYS).limit;
    }

    public boolean isRestored() {
        return window.cursors().stream().allMatch(cursor -> cursor.restoring.isEmpty());
    }

    /** Where to read each source from. A source that is left out should not be read now. */
    public Map<Integer, Long> wanted() {
        var wanted = new HashMap<Integer, Long>();
        boolean restored = isRestored();
        for (Cursor cursor : window.cursors()) {
            if (restored) {
                window.wanted(cursor, !desk.sessions().isEmpty()).ifPresent(from -> wanted.put(cursor.source, from));
            } else if (!cursor.restoring.isEmpty()) {
                wanted.put(cursor.source, cursor.restoring.firstKey());
            }
        }
        return wanted;
    }

    /** Takes in all the records that a source has from one offset, at or before the wanted one, up to another. */
    public void accept(int source, long from, List<Item> items, long to, long now) {
        Cursor cursor = window.cursor(source);
        if (isRestored()) {
            window.accept(cursor, from, items, to);
            window.parkWhatIsHeldBack();
            return;
        }
        for (Item item : items) {
            Checkpoint.Attempt attempt = cursor.restoring.get(item.at());
            if (attempt != null) {
                restore(window.admit(cursor, item, lanes.keyOf(item)), attempt, now);
            }
        }
        // Any others before this point have been removed by retention or compaction.
        cursor.restoring.headMap(to).clear();
    }

    private void restore(Pending pending, Checkpoint.Attempt attempt, long now) {
        pending.failures = attempt.failures();
        if (attempt.holder() != null) {
            pending.lane.waiting.removeLast();
            leases.begin(pending, desk.session(attempt.holder()), attempt.batch(), now);
        } else if (pending.failures > 0) {
            pending.lane.notBefore = now + rules.backoffAfter(pending.failures);
            long ofItsSource = pending.lane.waiting.stream()
                    .filter(other -> other.cursor.equals(pending.cursor))
                    .count();
            if (ofItsSource == 1) {
                // It was ahead of its key's records from other sources, whichever source is read first now.
                pending.lane.waiting.addFirst(pending.lane.waiting.removeLast());
            }
            lanes.changed(pending.lane);
        }
    }

    public void handle(Call call, C caller, long now) {
        var stale = new ArrayList<String>();
        Call.Settlement settlement = call.settlement();
        settlement.acks().forEach(id -> settle(id, stale, now, leases::acknowledge));
        settlement.nacks().forEach((id, reason) -> settle(id, stale, now, lease -> leases.reject(lease, reason, now)));
        settlement.releases().forEach(id -> settle(id, stale, now, leases::release));
        changed |= stale.size()
                < settlement.acks().size()
                        + settlement.nacks().size()
                        + settlement.releases().size();
        settlement.extensions().forEach(id -> settle(id, stale, now, lease -> leases.extend(lease, now)));
        desk.take(call, caller, stale, now);
    }

    private void settle(String id, List<String> stale, long now, Consumer<Lease> outcome) {
        Lease lease = leases.find(id);
        if (lease == null) {
            stale.add(id);
        } else {
            lease.holder.lastSeen = now;
            outcome.accept(lease);
        }
    }

    /** Ends what has run out, and answers the calls that can be answered. */
    public Step<C> advance(long now) {
        desk.expire(now);
        lanes.endBackoffs(now);
        window.parkWhatIsHeldBack();
        desk.serve(lanes, now);
        boolean mustCommit = desk.takeChanged() || changed;
        changed = false;
        var step = new Step<>(
                mustCommit ? Checkpoint.of(desk.batches(), desk.sessions(), window.cursors()) : null,
                List.copyOf(deadLetters),
                desk.takeReplies());
        deadLetters.clear();
        return step;
    }

    /** When {@link #advance} next has work to do if no call and no record comes. */
    public long nextDeadline() {
        return Math.min(desk.nextDeadline(), lanes.nextBackoffEnd());
    }

    /** By source, the first offset that is not done. */
    public Map<Integer, Long> floors() {
        return window.cursors().stream().collect(Collectors.toMap(cursor -> cursor.source, Cursor::floor));
    }

    /** The first offset of a source that has never been read. */
    public long frontier(int source) {
        return window.cursor(source).frontier;
    }

    public int recordsInMemory() {
        return window.size();
    }

    public Progress progress() {
        return Progress.of(desk.members(), window, lanes, leases);
    }

    private void bury(Pending pending) {
        deadLetters.add(new Failed(
                pending.item, "Gave up after %d attempts: %s".formatted(pending.failures, pending.lastFailure)));
    }
}
