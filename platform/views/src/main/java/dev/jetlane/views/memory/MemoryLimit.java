package dev.jetlane.views.memory;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds one writer within its member's heap. Once memory is short each writer may still grow a little, so the one that caused
 * the shortage stops at once, and those of a steady size never do.
 */
public final class MemoryLimit {
    private static final Logger LOG = LoggerFactory.getLogger(MemoryLimit.class);
    private static final Duration REMINDER = Duration.ofSeconds(1);
    private static final long NO_SHORTAGE = -1;

    private final HeapWatch heap;
    private final String view;
    private final String member;
    private final Consumer<String> report;
    private long sizeAtShortage = NO_SHORTAGE;
    private boolean held;
    private boolean reported;
    private long reportedAt;

    private static final class Exhausted extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Work that holds on to nothing once it has thrown. */
    public interface Restore<T> {
        T run() throws InterruptedException, ExecutionException;
    }

    /** The report is given the reason for a pause, each second while it lasts. */
    public MemoryLimit(HeapWatch heap, String view, String member, Consumer<String> report) {
        this.heap = heap;
        this.view = view;
        this.member = member;
        this.report = report;
    }

    /** Whether a writer of this size, in bytes of heap, must take no more for now. Call it at least each second. */
    public boolean holds(long size) {
        if (!heap.isShort()) {
            sizeAtShortage = NO_SHORTAGE;
            resume();
            return false;
        }
        if (sizeAtShortage == NO_SHORTAGE) {
            sizeAtShortage = size;
        }
        held |= size - sizeAtShortage > heap.allowance();
        if (held) {
            heap.check();
            if (heap.isConfirmed()) {
                pause("this view is growing");
            }
        }
        return held;
    }

    /** Any thread of a {@link #restore} calls this as it goes, with about how much the writer will take in all. */
    public void requireRoom(long size) {
        if (size > heap.small() && heap.isExhausted()) {
            throw new Exhausted();
        }
    }

    /** Runs a restore of about this size. Where the heap runs out, it begins again once there seems to be room. */
    public <T> T restore(long size, Restore<T> restore) throws InterruptedException, ExecutionException {
        for (long needed = size; ; needed += needed / 2) {
            try {
                return restore.run();
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof Exhausted)) {
                    throw e;
                }
            }
            heap.released();
            do {
                pause("this view does not fit, so its rows are not restored");
                heap.check();
                Thread.sleep(REMINDER.toMillis());
            } while (!heap.fits(needed));
            resume();
        }
    }

    private void pause(String cause) {
        if (reported && System.nanoTime() - reportedAt < REMINDER.toNanos() / 2) {
            return;
        }
        String reason =
                ("Memory is short on the member %s (%s), and %s. It goes on once members have more heap, another"
                                + " member joins, or a view is undeployed")
                        .formatted(member, heap.describe(), cause);
        if (!reported) {
            LOG.warn("The view {} is paused. {}", view, reason);
        }
        reported = true;
        reportedAt = System.nanoTime();
        report.accept(reason);
    }

    private void resume() {
        if (reported) {
            LOG.info("The view {} goes on, since there is memory again", view);
        }
        held = false;
        reported = false;
    }
}
