package dev.jetlane.cluster.views;

import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.units.ActiveVersion;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/** Times the hold of each switch from when this process first met it, in case the switch never ends. Thread-safe. */
final class SwitchHolds {
    private final LongSupplier nanoTime;
    private final Map<String, Hold> byView = new ConcurrentHashMap<>();

    private record Hold(Instant id, long endNanos) {}

    SwitchHolds(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    /** How much longer reads of the view should wait. */
    Duration left(ControlState state, String view) {
        Instant id =
                state.get(ActiveVersion.ALL, view).map(ActiveVersion::heldUntil).orElse(null);
        if (id == null) {
            byView.remove(view);
            return Duration.ZERO;
        }
        long now = nanoTime.getAsLong();
        Hold hold = byView.merge(
                view,
                new Hold(id, now + ActiveVersion.LONGEST_HOLD.toNanos()),
                (known, fresh) -> known.id().equals(id) ? known : fresh);
        return Duration.ofNanos(Math.max(0, hold.endNanos() - now));
    }
}
