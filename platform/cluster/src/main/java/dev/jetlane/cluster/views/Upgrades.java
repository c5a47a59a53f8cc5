package dev.jetlane.cluster.views;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.cluster.control.Control;
import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.deploy.Unit;
import dev.jetlane.cluster.member.MemberCall;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.Broker;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.function.UnaryOperator;

/** Moves a view from one of its versions to another. The version that was active keeps running, as the way back. */
public final class Upgrades {
    private static final Duration CATCH_UP = Duration.ofSeconds(5);

    private final HazelcastInstance hazelcast;
    private final Broker broker;
    private final Control control;
    private final ViewCatalog views;

    public Upgrades(HazelcastInstance hazelcast, Broker broker, Control control, ViewCatalog views) {
        this.hazelcast = hazelcast;
        this.broker = broker;
        this.control = control;
        this.views = views;
    }

    public Comparison compare(String view, String version) {
        Unit active = views.find(view, null);
        Unit candidate = views.find(view, version);
        if (active.equals(candidate)) {
            throw Refused.invalid("The %s is the active version; name another to compare it with", active);
        }
        return new Comparer(views.rows(active), views.rows(candidate)).compare(active.version(), version);
    }

    /** Returns when services and SQL read the version. Refused unless it has all that was published before the call. */
    public void switchTo(String view, String version) {
        Unit candidate = ViewCatalog.find(control.refresh(), view, version);
        if (!hasCaughtUp(candidate)) {
            throw Refused.conflict("The %s has not caught up with its topic yet; try again when it has", candidate);
        }
        // Members hear of a change at different moments. Holding reads first means that nobody who has seen a row of
        // the new version can be answered from the old one.
        point(
                candidate,
                old -> new Active(old.version(), old.previous(), Instant.now().plus(Active.LONGEST_HOLD)));
        point(candidate, old -> new Active(version, old.version()));
    }

    public void switchBack(String view) {
        ControlState state = control.refresh();
        ViewCatalog.find(state, view, null);
        switchTo(
                view,
                state.get(Active.ALL, view)
                        .map(Active::previous)
                        .orElseThrow(
                                () -> Refused.conflict("The view '%s' has no earlier version to go back to", view)));
    }

    private void point(Unit candidate, UnaryOperator<Active> move) {
        String view = candidate.name();
        ControlState after = control.update((state, change) -> {
            if (!state.all(Unit.ALL).containsValue(candidate)
                    || state.get(CarryOver.ALL, view).isPresent()) {
                throw Refused.conflict("The view '%s' is being changed; try again", view);
            }
            if (!Active.is(state, candidate)) {
                change.put(
                        Active.ALL, view, move.apply(state.get(Active.ALL, view).orElseThrow()));
            }
        });
        MemberCall.awaitFollowed(hazelcast, after.revision());
    }

    private boolean hasCaughtUp(Unit view) {
        var last = new HashMap<Integer, Long>();
        broker.topics()
                .describe(view.topic())
                .ifPresent(topic -> broker.topics()
                        .ends(topic.topicPartitions())
                        .forEach((partition, end) -> last.put(partition.partition(), end - 1)));
        last.values().removeIf(offset -> offset < 0);
        return views.isRestored(view)
                && views.engine()
                        .reflects(view.viewId(), last, CATCH_UP)
                        .handle((done, failure) -> failure == null)
                        .join();
    }
}
