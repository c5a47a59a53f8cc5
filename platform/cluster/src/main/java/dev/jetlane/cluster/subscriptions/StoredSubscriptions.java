package dev.jetlane.cluster.subscriptions;

import dev.jetlane.cluster.control.Control;
import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.control.Section;
import dev.jetlane.cluster.units.TopicClaims;
import dev.jetlane.cluster.units.Unit;
import dev.jetlane.messaging.subscription.Subscription;
import dev.jetlane.messaging.subscription.SubscriptionStore;
import dev.jetlane.state.Broker;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A deleted definition is kept aside until the supervisor has removed its job and topic. */
public record StoredSubscriptions(Control control, Broker broker) implements SubscriptionStore {
    /** By qualified name. */
    public static final Section<Subscription> ALL = new Section<>("subscriptions", Subscription.class);

    /** By id. */
    public static final Section<Subscription> DELETED = new Section<>("deleted-subscriptions", Subscription.class);

    private static final Duration REMOVAL = Duration.ofSeconds(15);

    /** The topics that exist, and those that this state's units and subscriptions will make. */
    public static TopicClaims claimedTopics(Broker broker, ControlState state) {
        return TopicClaims.held(
                broker, state.all(Unit.ALL).values(), state.all(ALL).values());
    }

    @Override
    public Map<String, Subscription> all() {
        return control.state().all(ALL);
    }

    @Override
    public Map<String, Subscription> refresh() {
        return control.refresh().all(ALL);
    }

    @Override
    public Optional<Subscription> update(String name, UnaryOperator<Optional<Subscription>> edit) {
        ControlState after = control.update((state, change) -> {
            Optional<Subscription> old = state.get(ALL, name);
            Optional<Subscription> next = edit.apply(old);
            if (old.isEmpty() && next.isPresent()) {
                new TopicClaims(broker.namespace()).add(next.get()).checkBeside(claimedTopics(broker, state));
            }
            if (!next.equals(old)) {
                next.ifPresentOrElse(stored -> change.put(ALL, name, stored), () -> change.remove(ALL, name));
                old.filter(gone -> !next.map(Subscription::id).equals(Optional.of(gone.id())))
                        .ifPresent(gone -> change.put(DELETED, gone.id(), gone));
            }
        });
        control.await(
                state -> state.all(DELETED).values().stream()
                        .noneMatch(gone -> gone.qualifiedName().equals(name)),
                REMOVAL);
        return after.get(ALL, name);
    }
}
