package dev.jetlane.engine.operator;

import dev.jetlane.engine.stored.Entry;
import dev.jetlane.engine.stored.OverdueTimers;
import dev.jetlane.engine.stored.ShardCheckpoint;
import dev.jetlane.engine.stored.Timer;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Knows which of a shard's timers may fire, as far as time has come, and which an earlier version has fired. */
final class HandlerTimers {

    /** With more keys overdue in one shard, a version that takes over may fire some of its timers again. */
    private static final int MAX_LISTED = 1000;

    private final Publishing publishing;
    private final Schedule keys = new Schedule();

    HandlerTimers(Publishing publishing) {
        this.publishing = publishing;
    }

    static long firesUpTo(Frontier frontier) {
        return Math.min(frontier.readThrough(), frontier.timersUpTo());
    }

    /** When the first stored timer is due. */
    long next() {
        return keys.next();
    }

    List<String> dueKeys(Frontier frontier) {
        return keys.dueBy(firesUpTo(frontier));
    }

    /** The first of a key's timers, where it may fire now. */
    static @Nullable Timer reached(Entry.Notes notes, Frontier frontier) {
        Timer timer = first(notes);
        return timer != null && timer.due() <= firesUpTo(frontier) && timer.setAt() <= frontier.readThrough()
                ? timer
                : null;
    }

    /** Whether the earlier publisher had fired it: all that were due before its next one, and later ones that it does not list. */
    boolean wasFired(String key, Timer timer) {
        ShardCheckpoint before = publishing.beforeFor(key);
        long stoppedAt = publishing.before() == null ? 0 : publishing.before().stamp();
        if (before == null || (!timer.inherited() && timer.setAt() > stoppedAt)) {
            return false;
        }
        OverdueTimers overdue = before.summary().overdue();
        return timer.due() < Math.min(before.summary().nextTimer(), stoppedAt + 1)
                || (overdue != null && overdue.hadFired(key, timer));
    }

    /** Null where none is overdue or too many are, and for a version that does not publish. */
    @Nullable
    OverdueTimers overdue(long moment, Function<String, Entry> stored) {
        List<String> due = publishing.active() ? keys.dueBy(moment, MAX_LISTED + 1) : List.of();
        if (due.isEmpty() || due.size() > MAX_LISTED) {
            return null;
        }
        return new OverdueTimers(
                moment,
                due.stream()
                        .flatMap(key -> stored.apply(key).notes().timers().stream()
                                .filter(timer -> timer.due() <= moment && !wasFired(key, timer))
                                .map(timer -> OverdueTimers.hash(key, timer)))
                        .toList());
    }

    /** The timers as a commit with this stamp stores them. */
    static List<Timer> storedAt(long stamp, List<Timer> timers) {
        return timers.stream()
                .map(timer -> timer.setAt() == Timer.NOT_STORED
                        ? new Timer(timer.name(), timer.due(), stamp, timer.inherited(), null)
                        : timer)
                .toList();
    }

    void replace(@Nullable Entry before, Entry after) {
        keys.move(before == null ? after.key() : before.key(), dueOf(before), dueOf(after));
    }

    private static @Nullable Timer first(Entry.Notes notes) {
        Timer first = null;
        for (Timer timer : notes.timers()) {
            first = timer.failure() == null && (first == null || timer.due() < first.due()) ? timer : first;
        }
        return first;
    }

    private static long dueOf(@Nullable Entry entry) {
        Timer next = entry == null ? null : first(entry.notes());
        return next == null ? Long.MAX_VALUE : next.due();
    }
}
