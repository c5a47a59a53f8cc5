package dev.jetlane.messaging.subscription;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.messaging.client.VersionedCbor;
import dev.jetlane.messaging.ledger.LedgerCheckpoint;
import dev.jetlane.state.Broker;
import dev.jetlane.state.ShardLog;
import dev.jetlane.state.Topics;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The one entry of a subscription's shard log. Each commit replaces it.
 *
 * @param origin the id of the start or rewind that the checkpoint goes on from
 * @param deadLetters how many are on the list
 * @param landmarks null, as are {@code deadLetterList} and {@code outcomes}, in what release 0.1.0 stored
 */
record SubscriptionState(
        String origin,
        String topicId,
        LedgerCheckpoint checkpoint,
        long deadLetters,
        long missed,
        @Nullable Landmarks landmarks,
        DeadLetterList.@Nullable Stored deadLetterList,
        @Nullable DeliveryOutcomes outcomes) {
    private static final byte[] KEY = "cursor".getBytes(UTF_8);

    /** Entries replace one another quickly, so small segments keep a restore short. */
    static Map<String, String> topicSettings() {
        var settings = new HashMap<>(Topics.COMPACTED);
        settings.put("segment.bytes", String.valueOf(2 * Broker.MAX_RECORD_BYTES));
        return settings;
    }

    /** The last entry, or the origin where the subscription is new or has been rewound since. */
    static SubscriptionState restore(ShardLog log, Subscription.Origin origin) {
        var last = new AtomicReference<byte @Nullable []>();
        log.restore((key, value) -> last.set(value));
        byte[] bytes = last.get();
        SubscriptionState saved = bytes == null
                ? new SubscriptionState("", "", LedgerCheckpoint.EMPTY, 0, 0, Landmarks.NONE, null, null)
                : VersionedCbor.read(bytes, SubscriptionState.class);
        return saved.origin.equals(origin.id())
                ? saved
                : new SubscriptionState(
                        origin.id(),
                        origin.topicId(),
                        saved.checkpoint.rewoundTo(origin.offsets()),
                        saved.deadLetters,
                        0,
                        Landmarks.NONE,
                        saved.deadLetterList,
                        saved.outcomes);
    }

    void writeTo(ShardLog log) {
        log.put(KEY, VersionedCbor.write(this));
    }
}
