package dev.jetlane.gateway.live;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.cluster.views.ViewCatalog;
import dev.jetlane.dispatcher.client.Dispatcher;
import dev.jetlane.dispatcher.message.Reply;
import dev.jetlane.gateway.tokens.Grant;
import dev.jetlane.refusal.Refused;
import dev.jetlane.threads.Daemons;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;

/** Owns this gateway's open streams and their listeners. Thread-safe. */
public final class LiveReads implements ApplicationListener<ContextClosedEvent> {
    private static final Logger LOG = LoggerFactory.getLogger(LiveReads.class);
    private static final int THREADS = 4;
    private static final Duration TICK = Duration.ofMillis(250);

    /** An {@code EventSource} that reconnects by itself sends this. It keeps its rows, and has missed the deletions in between. */
    private static final String RECONNECTED = "Last-Event-ID";

    private final HazelcastInstance hazelcast;
    private final ViewCatalog views;
    private final Dispatcher dispatcher;
    private final Map<Selection, RowListener> listeners = new ConcurrentHashMap<>();
    private final Map<StreamKind, Set<Reader>> readers = new EnumMap<>(StreamKind.class);
    private final ScheduledThreadPoolExecutor threads;
    private final RepeatedCalls calls;

    /** Each has its own limit, so that a public service's readers cannot take the places of those with tokens. */
    private enum StreamKind {
        VIEW("whole views", 100),
        ROW("single rows", 5000),
        SERVICE("services' answers", 5000);

        final String words;
        final int limit;

        StreamKind(String words, int limit) {
            this.words = words;
            this.limit = limit;
        }
    }

    /** A stream, and the rows whose changes it should hear of. Those of a service change with its routes. */
    private static final class Reader {
        final EventStream stream;
        final Supplier<List<Selection>> wanted;
        volatile List<Selection> heard = List.of();

        Reader(EventStream stream, Supplier<List<Selection>> wanted) {
            this.stream = stream;
            this.wanted = wanted;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The tasks handle their own failures, and end with the pool.
    LiveReads(HazelcastInstance hazelcast, ViewCatalog views, Dispatcher dispatcher) {
        this.hazelcast = hazelcast;
        this.views = views;
        this.dispatcher = dispatcher;
        for (StreamKind kind : StreamKind.values()) {
            readers.put(kind, ConcurrentHashMap.newKeySet());
        }
        threads = new ScheduledThreadPoolExecutor(
                THREADS, Daemons.named("jetlane-live"), new ThreadPoolExecutor.DiscardPolicy());
        calls = new RepeatedCalls(dispatcher, threads);
        // Apart, since listeners block while the cluster is away, and a revoked stream must end even then.
        for (Runnable task : List.<Runnable>of(this::wakeAll, this::tendListeners)) {
            threads.scheduleWithFixedDelay(task, TICK.toMillis(), TICK.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    /** Streams a view, or one of its rows. Blocks. */
    synchronized void open(Selection selection, Grant grant, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        String key = selection.key();
        Set<Reader> peers = withRoom(key == null ? StreamKind.VIEW : StreamKind.ROW);
        RowListener listener = listenerOf(selection);
        listener.refresh();
        boolean reconnected = request.getHeader(RECONNECTED) != null;
        StreamBacklog backlog = key == null
                ? new ViewBacklog(listener::rows, reconnected)
                : new KeyBacklog(listener::rows, key, reconnected);
        var stream = new EventStream(new ServletStreamOutput(request, response), wake -> backlog, grant, threads);
        var reader = new Reader(stream, () -> List.of(selection));
        rewire(reader);
        start(reader, peers);
    }

    /**
     * Streams a service's answer, beginning with one that has just come. Never blocks.
     *
     * @throws Refused where there is no room, with nothing written
     */
    public void open(FollowedCall followed, Reply first, Request request, Response response, Callback done) {
        Set<Reader> peers = withRoom(StreamKind.SERVICE);
        boolean reconnected = request.getHeaders().contains(RECONNECTED);
        var stream = new EventStream(
                new JettyStreamOutput(response, done),
                wake -> new ServiceBacklog(followed, first, reconnected, calls, wake),
                followed.grant(),
                threads);
        start(new Reader(stream, () -> rowsBehind(followed)), peers);
    }

    /** A graceful stop waits for requests in flight, and a stream would never end. Readers reconnect to another gateway. */
    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        threads.shutdownNow();
        readers.values().forEach(peers -> peers.forEach(reader -> reader.stream.close()));
    }

    private Set<Reader> withRoom(StreamKind kind) {
        Set<Reader> peers = readers.getOrDefault(kind, Set.of());
        if (threads.isShutdown()) {
            throw Refused.unavailable("This gateway is stopping");
        } else if (peers.size() >= kind.limit) {
            throw Refused.unavailable("This gateway already streams %s to %d readers", kind.words, kind.limit);
        }
        return peers;
    }

    private void start(Reader reader, Set<Reader> peers) {
        reader.stream.start();
        peers.add(reader);
        if (threads.isShutdown()) {
            reader.stream.close();
        }
    }

    private List<Selection> rowsBehind(FollowedCall followed) {
        String key = followed.call().key();
        return key.isEmpty()
                ? List.of()
                : dispatcher
                        .viewsOf(followed.call().service(), followed.routing().version())
                        .stream()
                        .map(view -> new Selection(view, null, key))
                        .toList();
    }

    private void wakeAll() {
        readers.values().forEach(peers -> peers.forEach(reader -> reader.stream.wake()));
    }

    private void tendListeners() {
        for (Set<Reader> peers : readers.values()) {
            List<Reader> closed =
                    peers.stream().filter(reader -> reader.stream.isClosed()).toList();
            peers.forEach(this::rewire);
            closed.forEach(peers::remove);
        }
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
        }
    }

    private void rewire(Reader reader) {
        List<Selection> wanted = reader.stream.isClosed() ? List.of() : reader.wanted.get();
        if (!wanted.equals(reader.heard)) {
            synchronized (this) {
                reader.heard.forEach(old -> listenerOf(old).readers.remove(reader.stream));
                wanted.forEach(next -> listenerOf(next).readers.add(reader.stream));
                reader.heard = wanted;
            }
            reader.stream.startOver();
        }
    }

    private RowListener listenerOf(Selection selection) {
        return listeners.computeIfAbsent(selection, absent -> new RowListener(hazelcast, views, selection));
    }

    private synchronized boolean removeIfUnread(RowListener listener) {
        return listener.readers.isEmpty() && listeners.remove(listener.selection(), listener);
    }
}
