package dev.jetlane.gateway.live;

import dev.jetlane.gateway.tokens.Grant;
import dev.jetlane.gateway.tokens.Validity;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One reader's connection. It holds a thread only while it reads rows, and never while it waits for the reader. It ends, with
 * nothing more written, once the reader's token does, and holds its events back while that is in doubt.
 */
final class EventStream {
    private static final Logger LOG = LoggerFactory.getLogger(EventStream.class);

    /** Keeps proxies from closing a quiet stream, and finds out that a reader has gone. */
    private static final long HEARTBEAT_NANOS = Duration.ofSeconds(5).toNanos();

    private final StreamOutput out;
    private final StreamBacklog backlog;
    private final Grant grant;
    private final Executor threads;
    private final AtomicInteger wakes = new AtomicInteger();
    private final AtomicBoolean closed = new AtomicBoolean();
    private EventBuffer taken = new EventBuffer();
    private long lastWrite = System.nanoTime() - HEARTBEAT_NANOS;

    /** The backlog is made from what wakes this stream. */
    EventStream(StreamOutput out, Function<Runnable, StreamBacklog> backlog, Grant grant, Executor threads) {
        this.out = out;
        this.grant = grant;
        this.threads = threads;
        this.backlog = backlog.apply(this::wake);
    }

    void start() {
        out.start(this::wake, this::close);
    }

    void changed(String key) {
        backlog.changed(key);
        wake();
    }

    void startOver() {
        backlog.startOver();
        wake();
    }

    /** Sees to it that what is owed gets written, by one thread at a time. */
    void wake() {
        if (wakes.getAndIncrement() == 0) {
            threads.execute(this::takeTurn);
        }
    }

    void close() {
        if (!closed.getAndSet(true)) {
            out.end();
        }
    }

    boolean isClosed() {
        return closed.get();
    }

    /** Writes once and then queues up again, so that a long listing does not keep other readers waiting. */
    private void takeTurn() {
        int seen = wakes.get();
        boolean wrote = false;
        try {
            wrote = mayGoOn() && out.isReady() && write();
        } catch (IOException | RuntimeException e) {
            LOG.debug("A reader has gone", e);
            close();
        }
        if (wrote || !wakes.compareAndSet(seen, 0)) {
            threads.execute(this::takeTurn);
        }
    }

    private boolean mayGoOn() {
        if (grant.validity() == Validity.ENDED) {
            close();
        }
        return !closed.get();
    }

    private boolean write() throws IOException {
        if (taken.size() == 0) {
            if (backlog.isOver()) {
                close();
                return false;
            }
            take();
        }
        // Asked after the rows were read, since that may have been after a revocation.
        if (taken.size() > 0 && grant.validity() == Validity.VALID) {
            out.write(taken.toBytes());
            taken = new EventBuffer();
        } else if (System.nanoTime() - lastWrite >= HEARTBEAT_NANOS) {
            var heartbeat = new EventBuffer();
            heartbeat.heartbeat();
            out.write(heartbeat.toBytes());
        } else {
            return false;
        }
        lastWrite = System.nanoTime();
        return true;
    }

    private void take() {
        try {
            backlog.writeNext(taken);
        } catch (RuntimeException e) {
            LOG.debug("Rows cannot be read now, and stay owed", e);
        }
    }
}
