package dev.jetlane.cluster.rollout;

import static java.util.Objects.requireNonNull;

import dev.jetlane.cluster.control.Control;
import dev.jetlane.dispatcher.client.Dispatcher;
import dev.jetlane.routing.rollout.Evidence;
import dev.jetlane.routing.rollout.Judge;
import dev.jetlane.routing.rollout.Rollout;
import dev.jetlane.routing.rollout.Verdict;
import dev.jetlane.threads.Daemons;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One gateway's part in every running rollout: it watches, shares what it saw, and acts on the verdict. */
public final class RolloutDriver implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RolloutDriver.class);
    private static final Duration TICK = Duration.ofMillis(250);

    private final Control control;
    private final Dispatcher dispatcher;
    private final Rollouts rollouts;
    private final SharedEvidence shared;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("jetlane-rollout"));
    private final ExecutorService copiers = Executors.newCachedThreadPool(Daemons.named("jetlane-rollout"));
    /** By stage. */
    private final Map<String, EvidenceCollector> collectors = new ConcurrentHashMap<>();

    private boolean failing;

    private RolloutDriver(Control control, Dispatcher dispatcher, Rollouts rollouts) {
        this.control = control;
        this.dispatcher = dispatcher;
        this.rollouts = rollouts;
        this.shared = rollouts.shared();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failures, and ends with the timer.
    public static RolloutDriver start(Control control, Dispatcher dispatcher, Rollouts rollouts) {
        var driver = new RolloutDriver(control, dispatcher, rollouts);
        driver.timer.scheduleWithFixedDelay(driver::tick, 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
        return driver;
    }

    /** Rollouts go on at the other gateways, or when one starts. */
    @Override
    public void close() {
        timer.shutdownNow();
        collectors.values().forEach(EvidenceCollector::close);
        copiers.shutdown();
    }

    private void tick() {
        List<Rollout> active = control.state().all(Rollouts.ALL).values().stream()
                .filter(Rollout::isActive)
                .toList();
        Set<String> ended = new HashSet<>(collectors.keySet());
        active.forEach(rollout -> ended.remove(rollout.stageId()));
        for (String stage : ended) {
            requireNonNull(collectors.remove(stage)).close();
            shared.forget(stage);
        }
        boolean failed = false;
        for (Rollout rollout : active) {
            try {
                drive(rollout);
            } catch (RuntimeException e) {
                failed = true;
                if (!failing && !timer.isShutdown()) {
                    LOG.warn("The rollout of {} stands still for now: {}", rollout.service(), e.toString());
                }
            }
        }
        failing = failed;
    }

    private void drive(Rollout rollout) {
        EvidenceCollector collector = collectors.computeIfAbsent(
                rollout.stageId(), stage -> new EvidenceCollector(dispatcher, rollout, copiers));
        long now = collector.now();
        Evidence evidence = shared.exchange(rollout, collector.evidence(now), now);
        Verdict verdict = Judge.judge(rollout, evidence, now);
        if (!rollout.after(verdict, evidence, now).equals(rollout)) {
            LOG.info(
                    "The rollout of {} {} has its verdict {}: {}",
                    rollout.service(),
                    rollout.candidate(),
                    rollout.stage(),
                    verdict.result());
            rollouts.conclude(rollout, verdict, evidence);
        }
    }
}
