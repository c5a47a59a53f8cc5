package dev.jetlane.messaging.subscription;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.topic.ITopic;
import dev.jetlane.messaging.client.protocol.Answer;
import dev.jetlane.messaging.ledger.Progress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An owner's response: an answer to a call, or else a report. */
record Response(long id, @Nullable Answer answer, @Nullable Report report) {
    /** Callers share a fixed set of topics, so that one who dies leaves nothing behind in the cluster. */
    static final int LINES = 32;

    /**
     * A subscription's progress.
     *
     * @param unread the offsets that the topic has beyond what was read
     * @param replayedUpTo the dead letters from this offset on have not been replayed
     */
    record Report(Progress progress, long unread, long deadLetters, long replayedUpTo, long missed) {
        static final Report UNKNOWN = new Report(new Progress(List.of(), -1, -1, -1, List.of()), 0, -1, -1, -1);
    }

    static ITopic<byte[]> topic(HazelcastInstance hazelcast, int line) {
        return hazelcast.getTopic("jetlane.subscription.responses." + line);
    }
}
