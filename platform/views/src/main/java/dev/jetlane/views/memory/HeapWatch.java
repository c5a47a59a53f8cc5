package dev.jetlane.views.memory;

import dev.jetlane.threads.Daemons;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/**
 * Knows whether memory is short. What the heap holds is quick to read, but includes garbage, so a shortage is only suspected
 * until a collection has confirmed it. None is asked for unless a view waits. Thread-safe.
 */
public final class HeapWatch {
    private static final Duration FIRST_REST = Duration.ofSeconds(2);
    private static final Duration LONGEST_REST = Duration.ofMinutes(10);

    /** The heap is the process's, however many members run in it. */
    public static final HeapWatch PROCESS = new HeapWatch(
            new JvmHeap(), task -> Daemons.named("jetlane-heap").newThread(task).start(), System::nanoTime);

    private final Heap heap;
    private final Executor background;
    private final LongSupplier nanos;
    private final long limit;
    private final long ceiling;
    private final long margin;
    private final Object collecting = new Object();
    private volatile boolean confirmed;
    private boolean checking;
    private long checkAt;

    /** Before this not even a new suspicion is checked, so that collecting takes a quarter of the time at most. */
    private long earliest;

    private long rest;

    HeapWatch(Heap heap, Executor background, LongSupplier nanos) {
        this.heap = heap;
        this.background = background;
        this.nanos = nanos;
        this.limit = (long) Math.min(0.85 * heap.tenuredMax(), 0.70 * heap.max());
        this.ceiling = (long) Math.min(0.97 * heap.tenuredMax(), 0.82 * heap.max());
        this.margin = heap.max() / 40;
        this.checkAt = nanos.getAsLong();
        this.earliest = checkAt;
    }

    /** Suspected or confirmed. A confirmed shortage ends only well below where it began, so that views do not flap. */
    boolean isShort() {
        long used = heap.used();
        if (confirmed && used < limit - margin) {
            confirmed = false;
        }
        return confirmed || used >= limit;
    }

    boolean isConfirmed() {
        return confirmed;
    }

    /** By how much a view's part on this member may grow during a shortage. */
    long allowance() {
        return heap.used() < ceiling ? small() : small() / 10;
    }

    /** A view of this size is not to blame for a shortage. */
    long small() {
        return heap.max() / 200;
    }

    /** How much one writer's uncommitted changes may take. */
    public long roomForChanges() {
        return Math.max(heap.max() / 32, (ceiling - heap.used()) / 3);
    }

    /** Whether this much more would leave memory to spare. */
    boolean fits(long bytes) {
        return heap.used() + bytes < limit;
    }

    /** Whether not even a restore may go on, which has more room than growth. Near that point it blocks for a collection. */
    boolean isExhausted() {
        if (heap.used() < ceiling) {
            return false;
        }
        synchronized (collecting) {
            if (heap.used() < ceiling) {
                return false;
            }
            heap.collect(ceiling - margin);
            return heap.used() >= ceiling - margin;
        }
    }

    /** Says that a view waits. Starts a collection where one is due: they come ever more rarely while the wait lasts. */
    void check() {
        synchronized (this) {
            long dueAt = !confirmed && heap.used() >= limit ? earliest : checkAt;
            if (checking || nanos.getAsLong() - dueAt < 0) {
                return;
            }
            checking = true;
        }
        background.execute(this::collect);
    }

    private void collect() {
        long began = nanos.getAsLong();
        synchronized (collecting) {
            heap.collect(limit - margin);
        }
        long now = nanos.getAsLong();
        synchronized (this) {
            boolean before = confirmed;
            confirmed = heap.used() >= limit - margin;
            if (confirmed && !before) {
                rest = 0;
            }
            earliest = now + 3 * (now - began);
            rest = Math.min(Math.max(FIRST_REST.toNanos(), 2 * rest), LONGEST_REST.toNanos());
            checkAt = earliest + rest;
            checking = false;
        }
    }

    /** Says that a view has ended here, whose memory a collection may soon find free. */
    public synchronized void released() {
        rest = 0;
        checkAt = nanos.getAsLong() + FIRST_REST.toNanos();
    }

    String describe() {
        return "%d of its %d MB of heap are in use".formatted(heap.used() >> 20, heap.max() >> 20);
    }
}
