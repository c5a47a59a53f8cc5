package dev.jetlane.internals;

import com.hazelcast.internal.util.Clock;
import dev.jetlane.threads.SteadyClock;

/** Hazelcast times the expiry of entries and its calls' deadlines by the wall clock. This gives it the steady one. */
public final class SteadyHazelcastClock extends Clock.ClockImpl {
    /** Holds for the whole JVM, and only if Hazelcast has not read the time yet. */
    public static void install() {
        System.setProperty("com.hazelcast.clock.impl", SteadyHazelcastClock.class.getName());
    }

    @Override
    protected long currentTimeMillis() {
        return SteadyClock.SYSTEM.millis();
    }
}
