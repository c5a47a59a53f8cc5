package dev.jetlane.threads;

import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/**
 * Runs clean-ups that nothing needs to wait for. Jet closes a failed job's processors on the few threads that also complete
 * Hazelcast's calls, so a processor that waits there for such a call, as removing a listener does, can stop the whole member.
 */
public final class Cleanups {
    private static final System.Logger LOG = System.getLogger(Cleanups.class.getName());
    private static final Executor THREADS = Executors.newCachedThreadPool(Daemons.named("jetlane-cleanup"));

    private Cleanups() {}

    public static void later(Runnable cleanup) {
        THREADS.execute(() -> {
            try {
                cleanup.run();
            } catch (RuntimeException e) {
                LOG.log(System.Logger.Level.DEBUG, "A clean-up failed, as it does while a member stops", e);
            }
        });
    }
}
