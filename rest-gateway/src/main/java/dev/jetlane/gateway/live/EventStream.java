package dev.jetlane.gateway.live;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One reader's connection. It holds a thread only while it reads rows, and never while it waits for the reader. */
final class EventStream implements WriteListener {
    private static final Logger LOG = LoggerFactory.getLogger(EventStream.class);
    /** Keeps proxies from closing a quiet stream, and finds out that a reader has gone. */
    private static final long HEARTBEAT_NANOS = Duration.ofSeconds(5).toNanos();

    private final AsyncContext exchange;
    private final ServletOutputStream out;
    private final RowListener listener;
    private final StreamBacklog backlog;
    private final Executor threads;
    private final AtomicInteger wakes = new AtomicInteger();
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile boolean writable;
    private long lastWrite = System.nanoTime() - HEARTBEAT_NANOS;
    private boolean unflushed;

    EventStream(AsyncContext exchange, RowListener listener, boolean reconnected, Executor threads) throws IOException {
        String key = listener.selection().key();
        this.exchange = exchange;
        this.out = exchange.getResponse().getOutputStream();
        this.listener = listener;
        this.backlog = key == null ? new ViewBacklog(reconnected) : new KeyBacklog(key, reconnected);
        this.threads = threads;
    }

    void start() {
        listener.readers.add(this);
        out.setWriteListener(this);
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
            listener.readers.remove(this);
            try {
                exchange.complete();
            } catch (IllegalStateException e) {
                LOG.debug("The server had already ended the stream", e);
            }
        }
    }

    @Override
    public void onWritePossible() {
        writable = true;
        wake();
    }

    @Override
    public void onError(Throwable failure) {
        close();
    }

    /** Writes once and then queues up again, so that a long listing does not keep other readers waiting. */
    private void takeTurn() {
        int seen = wakes.get();
        boolean wrote = false;
        try {
            wrote = writable && !closed.get() && out.isReady() && write();
        } catch (IOException | RuntimeException e) {
            LOG.debug("A reader has gone", e);
            close();
        }
        if (wrote || !wakes.compareAndSet(seen, 0)) {
            threads.execute(this::takeTurn);
        }
    }

    private boolean write() throws IOException {
        if (unflushed) {
            unflushed = false;
            out.flush();
            return true;
        }
        var events = new EventBuffer();
        try {
            backlog.writeNext(listener.rows(), events);
        } catch (RuntimeException e) {
            LOG.debug("Rows cannot be read now, and stay owed", e);
        }
        if (events.size() == 0) {
            if (System.nanoTime() - lastWrite < HEARTBEAT_NANOS) {
                return false;
            }
            events.heartbeat();
        }
        out.write(events.toBytes());
        lastWrite = System.nanoTime();
        unflushed = true;
        return true;
    }
}
