package dev.jetlane.dispatcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.impl.util.Util;
import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.ServiceBuilder;
import dev.jetlane.api.spec.ServiceSpec;
import dev.jetlane.dispatcher.client.Dispatcher;
import dev.jetlane.dispatcher.client.DispatcherOptions;
import dev.jetlane.dispatcher.directory.DeployedVersion;
import dev.jetlane.dispatcher.directory.Directory;
import dev.jetlane.dispatcher.directory.Gateways;
import dev.jetlane.dispatcher.handler.Backend;
import dev.jetlane.dispatcher.job.ServiceJob;
import dev.jetlane.dispatcher.job.ServiceSource;
import dev.jetlane.internals.SafeHazelcast;
import dev.jetlane.routing.RouteTable;
import dev.jetlane.routing.Weights;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Real members in this JVM, with the little that a supervisor would do. */
final class TestCluster implements AutoCloseable {
    /** Members find a version's code here, since it cannot travel with the job. */
    private static final Map<VersionId, ServiceSpec> CODE = new ConcurrentHashMap<>();

    static final FakeBackend BACKEND = new FakeBackend();
    static final Map<VersionId, AtomicInteger> OPEN_LEASES = new ConcurrentHashMap<>();

    final List<HazelcastInstance> members = new ArrayList<>();
    final HazelcastInstance client;

    private final String name = UUID.randomUUID().toString();
    private final List<DeployedVersion> deployed = new ArrayList<>();
    private final Map<VersionId, Job> jobs = new HashMap<>();
    private RouteTable routes = RouteTable.EMPTY;
    private long revision;

    TestCluster(int size) {
        for (int i = 0; i < size; i++) {
            Config config = SafeHazelcast.member(name, "127.0.0.1", 0, addresses());
            config.setProperty("hazelcast.wait.seconds.before.join", "0");
            config.setProperty("hazelcast.max.join.seconds", i == 0 ? "1" : "60");
            ServiceMaps.configure(config);
            members.add(Hazelcast.newHazelcastInstance(config));
        }
        client = HazelcastClient.newHazelcastClient(SafeHazelcast.client(name, addresses()));
        publish();
    }

    Dispatcher dispatcher(Duration timeout) {
        Dispatcher dispatcher =
                Dispatcher.start(client, DispatcherOptions.forGateway().withTimeout(timeout));
        await().until(() -> !dispatcher.notReady().contains("the routes are not loaded yet"));
        return dispatcher;
    }

    VersionId deploy(String service, String version, Consumer<ServiceBuilder> declare) {
        VersionId id = declare(service, version, declare);
        startJob(id);
        return id;
    }

    /** Lists a version in the directory, with no job. */
    VersionId declare(String service, String version, Consumer<ServiceBuilder> declare) {
        Application application = deployment -> declare.accept(deployment.service(service, version));
        ServiceSpec spec =
                Deployment.of(List.of(application), Map.of()).services().get(0);
        var id = new VersionId(service, version);
        CODE.put(id, spec);
        deployed.add(DeployedVersion.of(spec));
        routes = routes.deployed(service, version);
        publish();
        return id;
    }

    void startJob(VersionId id) {
        jobs.put(
                id, members.get(members.size() - 1).getJet().newLightJob(ServiceJob.pipeline(id, member -> lease(id))));
    }

    void stopJob(VersionId id) {
        jobs.remove(id).cancel();
        await().until(() -> members.stream().allMatch(member -> !isListening(member, id)));
    }

    void route(String service, Map<String, Integer> weights) {
        routes = routes.with(service, Weights.of(weights));
        publish();
    }

    /** Takes a service's only version out of the directory, and returns the revision that did. */
    long unlist(VersionId id) {
        deployed.removeIf(version -> version.id().equals(id));
        routes = routes.without(id.service());
        publish();
        return revision;
    }

    /** Ends the oldest member with no goodbye. */
    void killOldest() {
        members.remove(0).getLifecycleService().terminate();
    }

    @Override
    public void close() {
        client.shutdown();
        members.forEach(member -> member.getLifecycleService().terminate());
    }

    private void publish() {
        new Directory(++revision, routes, List.copyOf(deployed)).publish(client);
        assertThat(new Gateways(client).awaitFollowed(revision, Duration.ofSeconds(60)))
                .isTrue();
    }

    private List<String> addresses() {
        return members.stream()
                .map(member -> "127.0.0.1:"
                        + member.getCluster().getLocalMember().getAddress().getPort())
                .toList();
    }

    private static boolean isListening(HazelcastInstance member, VersionId id) {
        return Util.getNodeEngine(member).getEventService().hasEventRegistration("hz:impl:mapService", id.requestMap());
    }

    private static ServiceSource.Lease lease(VersionId id) {
        AtomicInteger open = OPEN_LEASES.computeIfAbsent(id, key -> new AtomicInteger());
        open.incrementAndGet();
        return new ServiceSource.Lease() {
            @Override
            public ServiceSpec spec() {
                return CODE.get(id);
            }

            @Override
            public Backend backend() {
                return BACKEND;
            }

            @Override
            public ClassLoader classLoader() {
                return getClass().getClassLoader();
            }

            @Override
            public void close() {
                open.decrementAndGet();
            }
        };
    }
}
