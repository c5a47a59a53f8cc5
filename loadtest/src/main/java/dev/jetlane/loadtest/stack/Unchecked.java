package dev.jetlane.loadtest.stack;

import java.util.concurrent.Callable;

/** Lets test code call what declares checked exceptions, where any of them simply fails the run. */
public final class Unchecked {
    private Unchecked() {}

    public static <T> T call(Callable<T> work) {
        try {
            return work.call();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            throw new IllegalStateException(e);
        }
    }

    public static void run(Work work) {
        call(() -> {
            work.run();
            return true;
        });
    }

    @FunctionalInterface
    public interface Work {
        void run() throws Exception;
    }
}
