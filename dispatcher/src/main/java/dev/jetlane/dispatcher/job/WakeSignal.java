package dev.jetlane.dispatcher.job;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Wakes a Jet processor the moment there is work. Left alone, Jet polls an idle processor, which costs CPU all day and
 * adds up to 5 ms to a request. One thread waits; any may wake it.
 */
final class WakeSignal {
    /** Jet does not interrupt a processor, so this is also how long it may take to cancel the job. */
    static final Duration LONGEST_WAIT = Duration.ofMillis(100);

    private final AtomicBoolean woken = new AtomicBoolean();
    private volatile @Nullable Thread waiter;

    void wake() {
        woken.set(true);
        LockSupport.unpark(waiter);
    }

    /** Returns at once if it was woken since the last return, and sometimes for no reason. */
    void await(Duration timeout) {
        waiter = Thread.currentThread();
        if (!woken.getAndSet(false)) {
            LockSupport.parkNanos(timeout.toNanos());
            woken.set(false);
        }
    }
}
