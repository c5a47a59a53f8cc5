package dev.jetlane.engine.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.engine.stored.Checkpoint;
import dev.jetlane.engine.stored.Entry;
import dev.jetlane.engine.stored.EntryCounts;
import dev.jetlane.engine.stored.ShardCheckpoint;
import dev.jetlane.engine.stored.ShardProgress;
import dev.jetlane.engine.stored.ShardSummary;
import dev.jetlane.engine.stored.Timer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HandlerTimersTest {
    private static final long NOW = 1_000_000;

    private final HandlerTimers earlier = new HandlerTimers(new Publishing("v1", true, null));
    private final Map<String, Entry> waiting = new HashMap<>();

    private static Timer timer(long due) {
        return new Timer("due", due, NOW, true, null);
    }

    private void waits(String key, long due) {
        var entry = new Entry(key, Entry.NO_SLICE, NOW, null, new byte[0], Entry.Notes.NONE.with(List.of(timer(due))));
        waiting.put(key, entry);
        earlier.replace(null, entry);
    }

    @Test
    void aTimerThatCameOverdueHidesNoLaterOneThatHasFired() {
        waits("came overdue", 5);
        waits("just due", NOW - 1);
        waits("not due", NOW + 1);
        var summary = new ShardSummary(
                0, 0, 0, 0, EntryCounts.NONE, null, earlier.next(), earlier.overdue(NOW, waiting::get));
        var stopped = new Checkpoint(NOW + 10, "", List.of(new ShardCheckpoint(ShardProgress.START, summary)));

        var later = new HandlerTimers(new Publishing("v2", true, Checkpoint.read(stopped.write())));

        assertThat(later.wasFired("fired", timer(NOW - 100))).isTrue();
        assertThat(later.wasFired("came overdue", timer(5))).isFalse();
        assertThat(later.wasFired("just due", timer(NOW - 1))).isFalse();
        assertThat(later.wasFired("not due", timer(NOW + 1))).isFalse();
    }
}
