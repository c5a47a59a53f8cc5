package dev.jetlane.cluster.supervisor;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.cluster.control.Change;
import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.deploy.Retired;
import dev.jetlane.cluster.deploy.Unit;
import dev.jetlane.cluster.jars.JarStore;
import dev.jetlane.cluster.jars.StoredJar;
import dev.jetlane.cluster.member.Code;
import dev.jetlane.cluster.member.JobSources;
import dev.jetlane.cluster.member.MemberContext;
import dev.jetlane.cluster.routes.Routes;
import dev.jetlane.cluster.subscriptions.StoredSubscriptions;
import dev.jetlane.cluster.views.CarryOver;
import dev.jetlane.dispatcher.ServiceMaps;
import dev.jetlane.dispatcher.directory.Gateways;
import dev.jetlane.dispatcher.job.ServiceJob;
import dev.jetlane.messaging.subscription.Subscription;
import dev.jetlane.messaging.subscription.SubscriptionJob;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.views.ViewLayout;
import dev.jetlane.views.Views;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Turns the control state into what the supervisor should see to. */
public final class Goals {
    private static final Duration TOPIC_CHECK = Duration.ofSeconds(1);
    private static final Duration DRAIN = Duration.ofSeconds(15);
    private static final Duration ABANDONED = Duration.ofMinutes(10);

    private final HazelcastInstance member;
    private final MemberContext context;
    private final Views views;
    private final JarStore jars;
    private volatile Map<String, TopicInfo> sources = Map.of();

    public Goals(HazelcastInstance member, MemberContext context) {
        this.member = member;
        this.context = context;
        this.views = context.views(member).engine();
        this.jars = new JarStore(context.broker());
    }

    /** By name, services first. Does not block. */
    Map<String, Goal> of(ControlState state) {
        var goals = new LinkedHashMap<String, Goal>();
        Collection<Unit> units = state.all(Unit.ALL).values();
        units.stream().filter(unit -> unit.input() == null).forEach(unit -> goals.put(unit.jobName(), service(unit)));
        goals.put(
                "routes",
                new Goal.Repeat(
                        state.revision(),
                        Duration.ofSeconds(2),
                        () -> Routes.directory(state).publish(member)));

        List<Unit> folds = units.stream().filter(unit -> unit.input() != null).toList();
        folds.forEach(unit -> goals.put(unit.jobName(), fold(unit)));
        state.all(CarryOver.ALL).forEach((view, carry) -> {
            Unit from = state.get(Unit.ALL, Unit.key(view, carry.from())).orElseThrow();
            Unit to = state.get(Unit.ALL, Unit.key(view, carry.to())).orElseThrow();
            goals.remove(to.jobName());
            if (carry.failure() == null) {
                goals.put(from.jobName(), new Goal.Stop(to, () -> {}, () -> carryOver(from, to)));
            }
        });
        state.all(Retired.ALL)
                .values()
                .forEach(retired -> goals.put(
                        retired.unit().jobName(), new Goal.Stop(retired, () -> drain(retired), () -> remove(retired))));

        state.all(StoredSubscriptions.ALL)
                .values()
                .forEach(one -> goals.put(one.jobName(), Goal.Run.of(one, SubscriptionJob::pipeline)));
        state.all(StoredSubscriptions.DELETED)
                .values()
                .forEach(gone -> goals.put(gone.jobName(), new Goal.Stop(gone, () -> {}, () -> remove(gone))));

        Set<String> topics = folds.stream().map(Unit::topic).collect(Collectors.toSet());
        goals.put(
                "source topics",
                new Goal.Repeat(
                        topics,
                        TOPIC_CHECK,
                        () -> sources = context.broker().topics().describe(topics)));
        goals.put("SQL mappings", new Goal.Repeat(state.revision(), Duration.ofSeconds(3), this::expose));
        goals.put("unused jars", new Goal.Repeat("", ABANDONED, this::sweepJars));
        return goals;
    }

    private static Goal service(Unit unit) {
        return new Goal.Run<>(
                unit,
                () -> Optional.of(unit),
                same -> ServiceJob.pipeline(unit.versionId(), JobSources.service(unit)),
                true);
    }

    private Goal fold(Unit unit) {
        Supplier<Optional<ViewLayout>> prepare = () -> {
            try (Code code = context.code().open(unit)) {
                return views.prepare(unit.viewId(), code.fold());
            }
        };
        Object inputs = List.of(unit, Optional.ofNullable(sources.get(unit.topic())));
        return new Goal.Run<>(inputs, prepare, layout -> Views.pipeline(layout, JobSources.fold(unit)), false);
    }

    private void expose() {
        context.mappings(member).reconcile(member.getCluster().getMembers());
    }

    private void carryOver(Unit from, Unit to) {
        // With a stale state, this could copy over a version that has begun to run.
        if (context.control().refresh().get(CarryOver.ALL, to.name()).isEmpty()) {
            return;
        }
        Consumer<Change> outcome = copyRows(from, to);
        context.control().update((state, change) -> {
            if (state.all(Unit.ALL).containsValue(to)) {
                outcome.accept(change);
            }
        });
    }

    private Consumer<Change> copyRows(Unit from, Unit to) {
        try (Code code = context.code().open(to)) {
            views.carryOver(from.viewId(), to.viewId(), code.view());
            return change -> change.remove(CarryOver.ALL, to.name());
        } catch (IllegalArgumentException unreadable) {
            var failed = new CarryOver(from.version(), to.version(), unreadable.getMessage());
            return change -> change.put(CarryOver.ALL, to.name(), failed);
        }
    }

    /** Requests have a deadline that is shorter than this wait, so nothing can be in flight after it. */
    private void drain(Retired retired) {
        if (retired.unit().kind() == Unit.Kind.SERVICE) {
            new Gateways(member).awaitDrained(retired.unit().versionId(), retired.revision(), DRAIN);
        }
    }

    private void remove(Retired retired) {
        Unit unit = retired.unit();
        // With a stale state, this could remove a later deployment of the same name and version.
        ControlState state = context.control().refresh();
        if (!state.all(Retired.ALL).containsValue(retired)) {
            return;
        }
        if (unit.kind() == Unit.Kind.SERVICE) {
            ServiceMaps.drop(
                    member,
                    unit.versionId(),
                    Routes.table(state).weights(unit.name()).isEmpty());
        } else {
            context.mappings(member).release(unit.name());
            views.drop(unit.viewId());
        }
        StoredJar jar = unit.jar();
        if (jar != null && !Unit.jars(state.all(Unit.ALL).values()).contains(jar)) {
            jars.delete(List.of(jar.topic()));
        }
        context.control().update((latest, change) -> {
            if (latest.all(Retired.ALL).containsValue(retired)) {
                change.remove(Retired.ALL, unit.key());
            }
        });
    }

    private void remove(Subscription deleted) {
        if (context.control()
                .refresh()
                .get(StoredSubscriptions.DELETED, deleted.id())
                .isPresent()) {
            SubscriptionJob.drop(member, context.broker(), deleted);
            context.control().update((state, change) -> change.remove(StoredSubscriptions.DELETED, deleted.id()));
        }
    }

    /** A gateway that dies during a deploy leaves its jar behind. */
    private void sweepJars() {
        var unused = new ArrayList<>(jars.storedBefore(Instant.now().minus(ABANDONED)));
        Unit.jars(context.control().refresh().all(Unit.ALL).values()).forEach(jar -> unused.remove(jar.topic()));
        jars.delete(unused);
    }
}
