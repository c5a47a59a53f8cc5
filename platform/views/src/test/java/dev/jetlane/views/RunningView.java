package dev.jetlane.views;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.map.IMap;
import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.state.StoredLetter;
import dev.jetlane.views.exchange.ViewExchange;
import dev.jetlane.views.layout.PublishingRole;
import dev.jetlane.views.layout.SpecSource;
import dev.jetlane.views.layout.ViewId;
import dev.jetlane.views.rows.Row;
import dev.jetlane.views.rows.Rows;
import dev.jetlane.views.status.ViewStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.awaitility.core.ConditionFactory;

/** A view or window on the {@link Rig}, started and stopped by the test as the supervisor would. */
final class RunningView implements AutoCloseable {
    private static final Map<ViewId, FoldSpec> SPECS = new ConcurrentHashMap<>();

    final ViewId id;
    final FoldSpec spec;
    final Views views = new Views(Rig.MEMBERS.get(0), Rig.BROKER);
    final Rows rows;
    Job job;

    RunningView(FoldSpec spec) {
        this.spec = spec;
        id = new ViewId(spec.name(), spec.version(), 1);
        rows = views.rows(id);
        SPECS.put(id, spec);
    }

    static RunningView start(Application application) {
        return new RunningView(declared(application)).start();
    }

    static FoldSpec declared(Application application) {
        return Deployment.of(List.of(application), Map.of()).folds().get(0);
    }

    static ConditionFactory soon() {
        return await().atMost(Duration.ofSeconds(60)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(20));
    }

    private record Source(ViewId id) implements SpecSource, SpecSource.Lease {
        @Override
        public SpecSource.Lease open(HazelcastInstance member) {
            return this;
        }

        @Override
        public FoldSpec spec() {
            return SPECS.get(id);
        }

        @Override
        public void close() {}
    }

    RunningView start() {
        job = views.storage()
                .prepare(id, spec, PublishingRole.NONE)
                .map(layout -> Rig.MEMBERS
                        .get(0)
                        .getJet()
                        .newJob(views.job(layout, new Source(id)), new JobConfig().setAutoScaling(false)))
                .orElse(null);
        soon().until(() -> views.isRestored(id));
        return this;
    }

    /** Stops the job and forgets all that the cluster holds, as a full restart does. */
    RunningView wipe() {
        close();
        forgetReports();
        rows.map().clear();
        return this;
    }

    void forgetReports() {
        IMap<String, Object> shared = Rig.MEMBERS.get(0).getMap(ViewExchange.MAP);
        shared.keySet().stream().filter(key -> key.startsWith(id + "/")).forEach(shared::delete);
    }

    ViewStatus status() {
        return views.status(id, spec.topics());
    }

    ViewStatus caughtUp() {
        Rig.PRODUCER.flush();
        return soon().until(this::status, status -> status.lag() == 0 && status.restored());
    }

    String row(String key) {
        Row row = rows.get(key);
        return row == null ? null : new String(row.json(), UTF_8).replace('"', '\'');
    }

    List<String> reasons() {
        return views.letters(id).list(100).stream().map(StoredLetter::reason).toList();
    }

    @Override
    public void close() {
        if (job != null) {
            if (!job.getStatus().isTerminal()) {
                job.cancel();
            }
            soon().until(() -> job.getStatus().isTerminal());
            job = null;
        }
    }
}
