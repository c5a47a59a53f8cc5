package dev.jetlane.cluster.status;

import dev.jetlane.cluster.control.Control;
import dev.jetlane.threads.Daemons;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the broker for the control topic's end every second, so that nobody else has to wait to learn that it is down. */
final class BrokerProbe implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerProbe.class);

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("jetlane-broker-probe"));
    private volatile boolean reachable = true;

    BrokerProbe(Control control) {
        var unused = timer.scheduleWithFixedDelay(() -> check(control), 1, 1, TimeUnit.SECONDS);
    }

    boolean isReachable() {
        return reachable;
    }

    private void check(Control control) {
        try {
            control.refresh();
            if (!reachable) {
                LOG.info("The broker answers again");
            }
            reachable = true;
        } catch (RuntimeException e) {
            if (reachable && !timer.isShutdown()) {
                LOG.warn("{}. Reads go on; publishing and changes wait for it", e.getMessage());
            }
            reachable = false;
        }
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
