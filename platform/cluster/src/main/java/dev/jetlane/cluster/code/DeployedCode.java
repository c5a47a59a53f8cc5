package dev.jetlane.cluster.code;

import static java.util.Objects.requireNonNull;

import dev.jetlane.cluster.control.Control;
import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.jars.JarCache;
import dev.jetlane.cluster.jars.JarStore;
import dev.jetlane.cluster.jars.StoredJar;
import dev.jetlane.cluster.units.PipelineUnit;
import dev.jetlane.cluster.units.Retired;
import dev.jetlane.cluster.units.Unit;
import dev.jetlane.pipelines.JarClasses;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.BrokerUnavailable;
import dev.jetlane.threads.Daemons;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps every deployed jar loaded on this member, and lets go of it once nothing of it is deployed. Thread-safe. */
public final class DeployedCode implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DeployedCode.class);

    private final JarCache cache;
    private final Control control;
    private final Map<StoredJar, JarCache.Hold> held = new ConcurrentHashMap<>();
    private final ExecutorService loading = Executors.newCachedThreadPool(Daemons.named("jetlane-jars"));

    public DeployedCode(JarStore store, Control control) {
        this.cache = new JarCache(store);
        this.control = control;
        control.onChange(this::follow);
    }

    public JarCache.Hold hold(StoredJar jar) {
        return cache.hold(jar);
    }

    /** A unit's declaration, which stays usable until this is closed. */
    public UnitCode open(Unit unit) {
        StoredJar jar = unit.jar();
        return new UnitCode(unit, jar == null ? null : cache.hold(jar));
    }

    /** As {@link #open(Unit)}, once this member has read of the unit. Refused where it is no longer deployed. */
    public UnitCode open(String key, long generation) {
        return open(running(control.stateAt(generation))
                .filter(unit -> unit.generation() == generation && unit.key().equals(key))
                .findFirst()
                .orElseThrow(() -> Refused.notFound("%s is no longer deployed", key)));
    }

    /** The class loaders of the jars that are loaded now. Does not block. */
    public List<JarClasses> loaded() {
        return cache.loaded();
    }

    /** False where the broker did not answer. A jar that fails in any other way fails its own jobs only. */
    public boolean loadAll() {
        return held.values().stream().allMatch(DeployedCode::load);
    }

    @Override
    public synchronized void close() {
        loading.shutdownNow();
        follow(ControlState.EMPTY);
    }

    private synchronized void follow(ControlState state) {
        Set<StoredJar> wanted =
                loading.isShutdown() ? Set.of() : Unit.jars(running(state).toList());
        for (StoredJar jar : Set.copyOf(held.keySet())) {
            if (!wanted.contains(jar)) {
                requireNonNull(held.remove(jar)).close();
            }
        }
        for (StoredJar jar : wanted) {
            if (!held.containsKey(jar)) {
                held.put(jar, cache.hold(jar));
                loading.execute(() -> prefetch(jar));
            }
        }
    }

    /** A pipeline's job does not hold its own jar, so that is kept until the job has ended. */
    private static Stream<Unit> running(ControlState state) {
        return Stream.concat(
                state.all(Unit.ALL).values().stream(),
                state.all(Retired.ALL).values().stream().map(Retired::unit).filter(PipelineUnit.class::isInstance));
    }

    private void prefetch(StoredJar jar) {
        try (JarCache.Hold hold = cache.hold(jar)) {
            while (held.containsKey(jar) && !load(hold)) {
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
            }
        }
    }

    private static boolean load(JarCache.Hold hold) {
        try {
            hold.jar();
        } catch (BrokerUnavailable e) {
            return false;
        } catch (RuntimeException e) {
            LOG.warn("Cannot load a deployed jar: {}", e.getMessage());
        }
        return true;
    }
}
