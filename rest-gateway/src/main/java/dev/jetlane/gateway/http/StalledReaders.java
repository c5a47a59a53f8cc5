package dev.jetlane.gateway.http;

import static java.util.Objects.requireNonNull;

import dev.jetlane.threads.Daemons;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.eclipse.jetty.io.AbstractEndPoint;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.component.AbstractLifeCycle;

/** Closes the connections of callers that do not read what they asked for, since each holds an answer and maybe a thread. */
final class StalledReaders extends AbstractLifeCycle {
    /** With so many stalled already, one more has this long. The server has 200 threads. */
    private static final NavigableMap<Integer, Duration> PATIENCE =
            new TreeMap<>(Map.of(0, Duration.ofSeconds(30), 64, Duration.ofSeconds(2), 128, Duration.ofMillis(200)));

    /** The kernel would take megabytes for each connection, and so hide a caller that does not read. */
    private static final int SEND_BUFFER_BYTES = 128 << 10;

    private static final Duration SWEEP = Duration.ofMillis(100);

    private final Server server;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("jetlane-stalled-readers"));

    /** Add it to the server as a bean. */
    StalledReaders(Server server) {
        this.server = server;
        for (Connector connector : server.getConnectors()) {
            ((ServerConnector) connector).setAcceptedSendBufferSize(SEND_BUFFER_BYTES);
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // It ends with the timer.
    protected void doStart() {
        timer.scheduleWithFixedDelay(this::sweep, SWEEP.toMillis(), SWEEP.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    protected void doStop() {
        timer.shutdownNow();
    }

    private record Stalled(AbstractEndPoint connection, long millis) {}

    /** Those that have read nothing for the longest go first. */
    private void sweep() {
        List<Stalled> stalled = Stream.of(server.getConnectors())
                .flatMap(connector -> connector.getConnectedEndPoints().stream())
                .filter(AbstractEndPoint.class::isInstance)
                .map(AbstractEndPoint.class::cast)
                .filter(connection -> connection.getWriteFlusher().isPending())
                .map(connection -> new Stalled(connection, connection.getIdleFor()))
                .sorted(Comparator.comparingLong(Stalled::millis))
                .toList();
        for (int i = 0; i < stalled.size(); i++) {
            if (stalled.get(i).millis()
                    >= requireNonNull(PATIENCE.floorEntry(i)).getValue().toMillis()) {
                reset(stalled.get(i).connection());
            }
        }
    }

    /** After an ordinary close, the kernel would keep what is unsent. */
    private static void reset(AbstractEndPoint connection) {
        try {
            if (connection.getTransport() instanceof SocketChannel socket) {
                socket.setOption(StandardSocketOptions.SO_LINGER, 0);
            }
            connection.close(new EofException("The caller does not read its answer"));
        } catch (IOException broken) {
            connection.close(broken);
        }
    }
}
