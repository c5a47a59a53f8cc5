package dev.jetlane.cluster;

import static java.util.Objects.requireNonNull;

import com.hazelcast.cluster.Member;
import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastInstanceNotActiveException;
import dev.jetlane.cluster.code.DeployedCode;
import dev.jetlane.cluster.control.Control;
import dev.jetlane.cluster.deploy.JarInspector;
import dev.jetlane.cluster.jars.JarStore;
import dev.jetlane.cluster.jobs.MemberPipelines;
import dev.jetlane.cluster.jobs.ViewBackend;
import dev.jetlane.cluster.member.MemberServices;
import dev.jetlane.cluster.member.Members;
import dev.jetlane.cluster.sql.ViewQueries;
import dev.jetlane.cluster.supervisor.Goals;
import dev.jetlane.cluster.supervisor.Supervisor;
import dev.jetlane.cluster.views.IndexBuilder;
import dev.jetlane.cluster.views.RevisionBarrier;
import dev.jetlane.cluster.views.SqlMappings;
import dev.jetlane.cluster.views.ViewCatalog;
import dev.jetlane.dispatcher.handler.Backend;
import dev.jetlane.messaging.Publisher;
import dev.jetlane.pipelines.PipelineMembers;
import dev.jetlane.refusal.Refused;
import dev.jetlane.sql.Mappings;
import dev.jetlane.sql.SelectRunner;
import dev.jetlane.state.Broker;
import dev.jetlane.threads.Daemons;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A member of the cluster. It joins only once it has the control state and every deployed jar, so it can run any job
 * from its first moment, with or without the broker.
 */
public final class ClusterMember implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ClusterMember.class);
    private static final Duration WATCH = Duration.ofMillis(250);
    private static final Duration HANDOVER = Duration.ofSeconds(30);

    private final Supplier<Config> settings;
    private final Broker broker;
    private final Control control;
    private final DeployedCode code;
    private final Publisher publisher;
    private final Thread watchdog = Daemons.named("jetlane-watchdog").newThread(this::watch);

    private volatile @Nullable Session session;
    private boolean closed;

    /** One membership of the cluster, from joining to leaving. */
    private record Session(HazelcastInstance hazelcast, Supervisor supervisor) {}

    private ClusterMember(Supplier<Config> settings, Broker broker, Control control) {
        this.settings = settings;
        this.broker = broker;
        this.control = control;
        this.code = new DeployedCode(new JarStore(broker), control);
        this.publisher = new Publisher(broker);
    }

    /**
     * Waits for the broker for as long as it takes, and returns once the member has joined. Adds no shutdown hook.
     *
     * @throws Refused where the secret is wrong, or the broker refuses the client
     */
    public static ClusterMember start(Installation installation, String bindAddress, int port) {
        Broker broker = Startup.broker(installation);
        ClusterMember member = null;
        try {
            Control control = Startup.openControl(broker);
            member = new ClusterMember(() -> ClusterSettings.member(installation, bindAddress, port), broker, control);
            DeployedCode code = member.code;
            Startup.await("the deployed jars", () -> Optional.of(code).filter(DeployedCode::loadAll));
            member.join();
            member.watchdog.start();
            return member;
        } catch (RuntimeException e) {
            if (member != null) {
                member.close();
            }
            broker.close();
            throw e;
        }
    }

    /** The present instance. It is replaced where the member has to join again. */
    public HazelcastInstance hazelcast() {
        return requireNonNull(session).hazelcast();
    }

    /** Hands the member's rows to the others while its jobs still answer, and then leaves. */
    @Override
    public void close() {
        watchdog.interrupt();
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
        }
        Session last = session;
        if (last != null) {
            handOver(last.hazelcast());
            last.supervisor().close();
            last.hazelcast().shutdown();
        }
        publisher.close();
        code.close();
        control.close();
        broker.close();
    }

    private void join() {
        Config config = settings.get();
        broker.attachTo(config);
        PipelineMembers.configure(config, new MemberPipelines(code));
        MemberServices services = attachServices(config);
        HazelcastInstance hazelcast = Hazelcast.newHazelcastInstance(config);
        var goals = new Goals(
                hazelcast,
                broker,
                control,
                code,
                MemberServices.get(hazelcast, SqlMappings.class),
                MemberServices.get(hazelcast, ViewCatalog.class));
        Supervisor supervisor = Supervisor.start(hazelcast, control, goals);
        services.add(Supervisor.class, member -> supervisor);
        session = new Session(hazelcast, supervisor);
    }

    private MemberServices attachServices(Config config) {
        return MemberServices.attachTo(config)
                .add(HazelcastInstance.class, member -> member)
                .add(DeployedCode.class, member -> code)
                .add(ViewCatalog.class, member -> new ViewCatalog(member, broker, control))
                .add(Backend.class, member -> {
                    ViewCatalog views = MemberServices.get(member, ViewCatalog.class);
                    return new ViewBackend(views, new ViewQueries(member, control, views), publisher);
                })
                .add(SelectRunner.class, member -> new SelectRunner(member.getSql()))
                .add(IndexBuilder.class, member -> new IndexBuilder(member, control))
                .add(
                        SqlMappings.class,
                        member -> new SqlMappings(
                                new Mappings(member.getSql()),
                                MemberServices.get(member, ViewCatalog.class).engine(),
                                control,
                                code))
                .add(
                        RevisionBarrier.class,
                        member -> new RevisionBarrier(
                                new Members(member), control, MemberServices.get(member, SqlMappings.class)))
                .add(
                        JarInspector.class,
                        member -> new JarInspector(control, code, MemberServices.get(member, Backend.class), member));
    }

    /** Jet stops every job for the whole of a shutdown, so the slow part, moving the rows, is done before it. */
    private static void handOver(HazelcastInstance hazelcast) {
        try {
            if (hazelcast.getCluster().getMembers().stream()
                            .filter(Predicate.not(Member::isLiteMember))
                            .count()
                    > 1) {
                var demotion = new FutureTask<>(hazelcast.getCluster()::demoteLocalDataMember, true);
                Daemons.named("jetlane-handover").newThread(demotion).start();
                Waiting.result(demotion, HANDOVER, "Handing over the rows");
            }
        } catch (RuntimeException e) {
            LOG.info("Leaving without a handover: {}", e.getMessage());
        }
    }

    /**
     * A member that stood still for so long that the others may have dropped it holds rows that have gone stale. It
     * throws them away and joins as a new member, so that it neither serves them nor merges them.
     */
    private void watch() {
        long limit = ClusterSettings.SILENCE.minus(ClusterSettings.HEARTBEAT).toNanos();
        long before = System.nanoTime();
        boolean hadPeers = false;
        while (!Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(WATCH.toNanos());
            long gap = System.nanoTime() - before;
            before += gap;
            try {
                if (hadPeers && gap > limit) {
                    rejoin("it stood still for %d s".formatted(TimeUnit.NANOSECONDS.toSeconds(gap)));
                    before = System.nanoTime();
                }
                hadPeers = hazelcast().getCluster().getMembers().size() > 1;
            } catch (HazelcastInstanceNotActiveException stopped) {
                hadPeers = false;
                rejoin("Hazelcast stopped by itself");
            }
        }
    }

    private synchronized void rejoin(String cause) {
        if (closed) {
            return;
        }
        Session old = requireNonNull(session);
        old.hazelcast().getLifecycleService().terminate();
        old.supervisor().close();
        LOG.warn("This member joins the cluster again, empty, because {}", cause);
        try {
            join();
        } catch (RuntimeException e) {
            LOG.error("Cannot join the cluster, and will try again: {}", e.toString());
        }
    }
}
