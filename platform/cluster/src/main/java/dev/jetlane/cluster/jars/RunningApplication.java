package dev.jetlane.cluster.jars;

import dev.jetlane.threads.ApplicationThread;
import java.util.Optional;

/** Tells whose code the calling thread is running. */
public final class RunningApplication {
    private static final StackWalker STACK = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    private RunningApplication() {}

    /**
     * The name and version that the thread works for. On any other thread, such as one that an application started, it is
     * all that the jar of the innermost application class on the stack declares.
     */
    public static Optional<String> label() {
        if (Thread.currentThread() instanceof ApplicationThread thread) {
            return Optional.of(thread.label());
        }
        return STACK.walk(
                        frames -> frames.map(frame -> frame.getDeclaringClass().getClassLoader())
                                .filter(JarLoader.class::isInstance)
                                .findFirst())
                .map(loader -> ((JarLoader) loader).label());
    }
}
