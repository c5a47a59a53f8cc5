package dev.jetlane.threads;

import java.util.concurrent.ThreadFactory;

/** Makes threads that keep neither the process alive, nor the class loader of the application that caused them. */
public final class Daemons {
    private Daemons() {}

    public static ThreadFactory named(String name) {
        return work -> {
            var thread = new Thread(work, name);
            thread.setDaemon(true);
            thread.setContextClassLoader(Daemons.class.getClassLoader());
            return thread;
        };
    }
}
