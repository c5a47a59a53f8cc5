package dev.jetlane.messaging.subscription;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.messaging.client.VersionedCbor;
import dev.jetlane.messaging.ledger.LedgerCheckpoint;
import dev.jetlane.state.Broker;
import dev.jetlane.state.ShardLog;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.state.Topics;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The one entry of a subscription's shard log. Each commit replaces it.
 *
 * @param origin the id of the start or rewind that the checkpoint goes on from
 * @param deadLetters those that have not been replayed
 */
record SubscriptionState(String origin, String topicId, LedgerCheckpoint checkpoint, long deadLetters, long missed) {
    private static final byte[] KEY = "cursor".getBytes(UTF_8);

    /** Entries replace one another quickly, so small segments keep a restore short. */
    static Map<String, String> topicSettings() {
        var settings = new HashMap<>(Topics.COMPACTED);
        settings.put("segment.bytes", String.valueOf(2 * Broker.MAX_RECORD_BYTES));
        return settings;
    }

    /** The last entry, made to fit the subscription and the topic as they are now. */
    static SubscriptionState restore(ShardLog log, Subscription subscription, TopicInfo topic) {
        var last = new AtomicReference<byte @Nullable []>();
        log.restore((key, value) -> last.set(value));
        String origin = subscription.origin().id();
        byte[] bytes = last.get();
        if (bytes == null) {
            return new SubscriptionState(origin, topic.id(), LedgerCheckpoint.EMPTY, 0, 0);
        }
        SubscriptionState saved = VersionedCbor.read(bytes, SubscriptionState.class);
        return saved.origin.equals(origin) && saved.topicId.equals(topic.id())
                ? saved
                : new SubscriptionState(origin, topic.id(), saved.checkpoint.rewound(), saved.deadLetters, 0);
    }

    void writeTo(ShardLog log) {
        log.put(KEY, VersionedCbor.write(this));
    }
}
