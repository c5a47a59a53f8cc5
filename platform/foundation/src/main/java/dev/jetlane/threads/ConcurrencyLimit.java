package dev.jetlane.threads;

import dev.jetlane.refusal.Refused;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Lets a few pieces of work run at once and a few more wait their turn, and refuses the rest. Thread-safe. */
public final class ConcurrencyLimit {
    private final String what;
    private final int running;
    private final Duration patience;
    private final Semaphore turns;
    private final Semaphore places;

    /** Close it exactly once. */
    public interface Turn extends AutoCloseable {
        @Override
        void close();
    }

    /** The work is named in the plural. */
    public ConcurrencyLimit(String what, int running, int waiting, Duration patience) {
        this.what = what;
        this.running = running;
        this.patience = patience;
        this.turns = new Semaphore(running, true);
        this.places = new Semaphore(running + waiting);
    }

    /** Waits for a turn, or throws {@link Refused} as unavailable. */
    public Turn enter() {
        if (places.tryAcquire()) {
            try {
                if (turns.tryAcquire(patience.toNanos(), TimeUnit.NANOSECONDS)) {
                    return () -> {
                        turns.release();
                        places.release();
                    };
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            places.release();
        }
        throw Refused.unavailable("Too many %s at once; %d run at a time. Try again shortly", what, running);
    }

    /** Does the work in a turn. */
    public <T> T run(Supplier<T> work) {
        Turn turn = enter();
        try {
            return work.get();
        } finally {
            turn.close();
        }
    }
}
