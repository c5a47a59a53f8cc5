package dev.jetlane.cluster.units;

import dev.jetlane.messaging.subscription.Subscription;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.Broker;
import dev.jetlane.state.Namespace;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * The topics that units and subscriptions will make. Kafka refuses a topic whose name differs from another's only in '.'
 * and '_'. Many are made long after their owner, so the owner must be refused instead.
 */
public final class TopicClaims {
    private final Namespace namespace;

    /** What each is for, by topic. */
    private final Map<String, String> claims = new LinkedHashMap<>();

    public TopicClaims(Namespace namespace) {
        this.namespace = namespace;
    }

    /** What is claimed already: by the broker's topics, and by the given owners. */
    public static TopicClaims held(Broker broker, Collection<Unit> units, Collection<Subscription> subscriptions) {
        var held = new TopicClaims(broker.namespace());
        units.forEach(held::add);
        subscriptions.forEach(held::add);
        broker.topics().await(broker.admin().listTopics().names()).forEach(topic -> held.add(topic, "which exists"));
        return held;
    }

    public TopicClaims add(Unit unit) {
        if (unit instanceof FoldUnit fold) {
            add(namespace.deadLetterTopic(fold.name()), "for the dead letters of the " + fold);
            // The names of its own topics all start so.
            add(namespace.ownTopic("view." + fold.viewId()), "for the state of the " + fold);
        } else if (unit instanceof PipelineUnit) {
            add(namespace.deadLetterTopic(unit.name()), "for the dead letters of the " + unit);
        }
        PublishedTopic.of(unit).forEach(topic -> add(topic.name(), "for " + topic.describeContent()));
        return this;
    }

    public TopicClaims add(Subscription subscription) {
        String name = subscription.qualifiedName();
        return add(namespace.deadLetterTopic(name), "for the dead letters of the subscription " + name);
    }

    /** The purpose follows the topic's name in a refusal. */
    public TopicClaims add(String topic, String purpose) {
        claims.putIfAbsent(topic, purpose);
        return this;
    }

    public Set<String> topics() {
        return Set.copyOf(claims.keySet());
    }

    /** Refuses a claim that is not held already, and collides with one that is or with another of these. */
    public void checkBeside(TopicClaims held) {
        var taken = new HashMap<String, Map.Entry<String, String>>();
        held.claims.entrySet().forEach(claim -> taken.putIfAbsent(asKafkaComparesIt(claim.getKey()), claim));
        for (Map.Entry<String, String> claim : claims.entrySet()) {
            var other = taken.putIfAbsent(asKafkaComparesIt(claim.getKey()), claim);
            if (other != null && !held.claims.containsKey(claim.getKey())) {
                throw Refused.conflict(
                        "The topic '%s', %s, would collide with '%s', %s. Brokers do not tell '.' from '_'; choose another name",
                        claim.getKey(), claim.getValue(), other.getKey(), other.getValue());
            }
        }
    }

    private static String asKafkaComparesIt(String topic) {
        return topic.replace('.', '_');
    }
}
