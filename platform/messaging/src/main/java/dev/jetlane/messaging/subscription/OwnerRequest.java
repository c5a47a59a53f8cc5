package dev.jetlane.messaging.subscription;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.topic.ITopic;
import dev.jetlane.messaging.client.SubscriptionCall;
import org.jspecify.annotations.Nullable;

/**
 * What a caller asks of a subscription's owner.
 *
 * @param revision of the definition that the caller knows; an owner of an earlier one keeps silent
 * @param call only for {@link Kind#CALL}
 */
record OwnerRequest(
        Address address, long revision, Kind kind, @Nullable SubscriptionCall call) {
    enum Kind {
        CALL,
        REPORT,
        /** Answered with the report from just before the replay. */
        REPLAY,
        /** Answered with the report from just before the dead letters were dropped. */
        DISCARD
    }

    /** Where the response goes: the number of a response topic, and the request's id among all that use it. */
    record Address(int line, long id) {}

    static ITopic<byte[]> topic(HazelcastInstance hazelcast, Subscription subscription) {
        return hazelcast.getTopic("jetlane.subscription." + subscription.id());
    }
}
