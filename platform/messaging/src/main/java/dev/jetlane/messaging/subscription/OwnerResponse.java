package dev.jetlane.messaging.subscription;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.topic.ITopic;
import dev.jetlane.messaging.client.SubscriptionAnswer;
import dev.jetlane.messaging.ledger.DeliveryProgress;
import dev.jetlane.refusal.Refused;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An owner's response: an answer to a call, or else a report. */
record OwnerResponse(
        long id,
        @Nullable SubscriptionAnswer answer,
        @Nullable Report report) {
    /** Callers share a fixed set of topics, so that one who dies leaves nothing behind in the cluster. */
    static final int LINES = 32;

    /**
     * A subscription's progress.
     *
     * @param unread the offsets that the topic has beyond what was read
     * @param replayedUpTo the dead letters from this offset on have been neither replayed nor discarded
     * @param problem why the owner delivers nothing, if so
     */
    record Report(
            DeliveryProgress progress,
            long unread,
            long deadLetters,
            long replayedUpTo,
            long missed,
            DeliveryOutcomes outcomes,
            @Nullable String problem) {
        static Report unknown(@Nullable String problem) {
            return new Report(
                    new DeliveryProgress(List.of(), -1, -1, -1, List.of()),
                    0,
                    -1,
                    -1,
                    -1,
                    DeliveryOutcomes.UNKNOWN,
                    problem);
        }
    }

    /** The answer to a call, unless the owner turned the caller away. */
    SubscriptionAnswer accepted() {
        SubscriptionAnswer given = Objects.requireNonNull(answer);
        if (given.refusal() != null) {
            throw new Refused(Refused.Reason.CONFLICT, given.refusal());
        }
        return given;
    }

    static ITopic<byte[]> topic(HazelcastInstance hazelcast, int line) {
        return hazelcast.getTopic("jetlane.subscription.responses." + line);
    }
}
