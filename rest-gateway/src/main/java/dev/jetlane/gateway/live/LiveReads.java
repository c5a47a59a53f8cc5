package dev.jetlane.gateway.live;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.cluster.views.ViewCatalog;
import dev.jetlane.refusal.Refused;
import dev.jetlane.threads.Daemons;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Owns this gateway's open streams and their listeners. Thread-safe. */
final class LiveReads implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LiveReads.class);
    private static final int MAX_KEY_STREAMS = 5000;
    private static final int MAX_VIEW_STREAMS = 100;
    private static final int THREADS = 4;
    private static final Duration TICK = Duration.ofMillis(250);

    private final HazelcastInstance hazelcast;
    private final ViewCatalog views;

    private final Map<Selection, RowListener> listeners = new ConcurrentHashMap<>();
    private final ScheduledThreadPoolExecutor threads;

    @SuppressWarnings("FutureReturnValueIgnored") // The task handles its own failures, and ends with the pool.
    LiveReads(HazelcastInstance hazelcast, ViewCatalog views) {
        this.hazelcast = hazelcast;
        this.views = views;
        threads = new ScheduledThreadPoolExecutor(
                THREADS, Daemons.named("jetlane-live"), new ThreadPoolExecutor.DiscardPolicy());
        threads.scheduleWithFixedDelay(this::tick, TICK.toMillis(), TICK.toMillis(), TimeUnit.MILLISECONDS);
    }

    synchronized void open(Selection selection, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        checkRoom(selection.key() == null);
        RowListener listener =
                listeners.computeIfAbsent(selection, absent -> new RowListener(hazelcast, views, selection));
        listener.refresh();
        response.setContentType("text/event-stream;charset=utf-8");
        response.setHeader("Cache-Control", "no-store");
        response.setHeader("X-Accel-Buffering", "no");
        AsyncContext exchange = request.startAsync();
        exchange.setTimeout(0);
        // An EventSource that reconnects by itself keeps its rows, and has missed the deletions in between.
        boolean reconnected = request.getHeader("Last-Event-ID") != null;
        new EventStream(exchange, listener, reconnected, threads).start();
    }

    /** Ends every stream; readers reconnect to another gateway. */
    @Override
    public synchronized void close() {
        threads.shutdownNow();
        listeners.values().forEach(listener -> listener.readers.forEach(EventStream::close));
    }

    private void checkRoom(boolean wholeView) {
        int limit = wholeView ? MAX_VIEW_STREAMS : MAX_KEY_STREAMS;
        int open = listeners.values().stream()
                .filter(listener -> (listener.selection().key() == null) == wholeView)
                .mapToInt(listener -> listener.readers.size())
                .sum();
        if (threads.isShutdown()) {
            throw Refused.unavailable("This gateway is stopping");
        } else if (open >= limit) {
            throw Refused.unavailable(
                    "This gateway already streams %s to %d readers", wholeView ? "whole views" : "single rows", limit);
        }
    }

    private void tick() {
        for (RowListener listener : listeners.values()) {
            try {
                if (removeIfUnread(listener)) {
                    listener.close();
                } else {
                    listener.refresh();
                }
            } catch (Refused undeployed) {
                listener.readers.forEach(EventStream::close);
            } catch (RuntimeException e) {
                LOG.debug("The cluster is away; the listener is refreshed when it is back", e);
            }
            listener.readers.forEach(EventStream::wake);
        }
    }

    private synchronized boolean removeIfUnread(RowListener listener) {
        return listener.readers.isEmpty() && listeners.remove(listener.selection(), listener);
    }
}
