package dev.jetlane.views;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a processor has opened, on any thread. Whatever is opened after the closing is closed at once. */
final class Owned implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Owned.class);

    private final Deque<AutoCloseable> open = new ConcurrentLinkedDeque<>();
    private volatile boolean closed;

    <T extends AutoCloseable> T keep(T resource) {
        open.push(resource);
        if (closed) {
            close();
        }
        return resource;
    }

    /** Closes the newest first. */
    @Override
    public void close() {
        closed = true;
        for (AutoCloseable resource = open.poll(); resource != null; resource = open.poll()) {
            try {
                resource.close();
            } catch (Exception e) {
                LOG.debug("Could not close {}", resource, e);
            }
        }
    }
}
