package dev.jetlane.messaging.client;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One call to a subscription. It first settles messages, and then receives or leaves.
 *
 * @param consumer null for a call that only settles
 * @param turn grows from call to call, about as epoch microseconds do. A repeated call gets the same messages again,
 *     and one that a later call has overtaken gets none.
 */
public record SubscriptionCall(
        @Nullable String consumer, long turn, Settlement settlement, Demand demand, boolean leave) {
    /** Longer waits are made of several calls, so that a caller who went away soon stops being handed messages. */
    public static final int MAX_WAIT_MILLIS = 1000;

    public static final int MAX_MESSAGES = 1000;

    private static final int MAX_CONSUMER_ID = 128;
    private static final int MAX_REASON = 300;
    /** The wall clock is read once, so that turns of different processes compare and none goes back with it. */
    private static final long EPOCH_MICROS = System.currentTimeMillis() * 1000 - System.nanoTime() / 1000;

    private static final AtomicLong TURNS = new AtomicLong();

    public SubscriptionCall {
        if (consumer != null) {
            requireConsumerId(consumer);
        }
        requireNonNull(settlement, "settlement");
        requireNonNull(demand, "demand");
    }

    public static SubscriptionCall exchange(String consumer, Settlement settlement, Demand demand) {
        return new SubscriptionCall(
                consumer,
                TURNS.updateAndGet(last -> Math.max(last + 1, EPOCH_MICROS + System.nanoTime() / 1000)),
                settlement,
                demand,
                false);
    }

    public static SubscriptionCall receive(String consumer, Demand demand) {
        return exchange(consumer, Settlement.NONE, demand);
    }

    public static SubscriptionCall settle(Settlement settlement) {
        return new SubscriptionCall(null, 0, settlement, Demand.NONE, false);
    }

    public static SubscriptionCall leave(String consumer, Settlement settlement) {
        return new SubscriptionCall(consumer, 0, settlement, Demand.NONE, true);
    }

    /** The same call, waiting as long, for nothing. */
    public SubscriptionCall withoutMessages() {
        return new SubscriptionCall(consumer, turn, settlement, new Demand(0, demand.waitMillis(), false), leave);
    }

    public static String requireConsumerId(String id) {
        if (id.isBlank() || id.length() > MAX_CONSUMER_ID) {
            throw new IllegalArgumentException(
                    "A consumer's id must have 1 to %d characters".formatted(MAX_CONSUMER_ID));
        }
        return id;
    }

    /**
     * What became of earlier deliveries, by their ids.
     *
     * @param nacks the reason for each
     * @param releases those given back untouched, at no cost in attempts
     */
    public record Settlement(
            List<String> acks, Map<String, String> nacks, List<String> releases, List<String> extensions) {
        public static final Settlement NONE = acks(List.of());

        public Settlement {
            acks = List.copyOf(acks);
            releases = List.copyOf(releases);
            extensions = List.copyOf(extensions);
            nacks = new LinkedHashMap<>(nacks);
            nacks.replaceAll((id, reason) -> reason.substring(0, Math.min(reason.length(), MAX_REASON)));
        }

        public static Settlement acks(List<String> ids) {
            return new Settlement(ids, Map.of(), List.of(), List.of());
        }

        public static Settlement nacks(List<String> ids, String reason) {
            var nacks = new LinkedHashMap<String, String>();
            ids.forEach(id -> nacks.put(id, reason));
            return new Settlement(List.of(), nacks, List.of(), List.of());
        }

        public static Settlement extensions(List<String> ids) {
            return new Settlement(List.of(), Map.of(), List.of(), ids);
        }
    }

    /**
     * How many messages the caller wants, and how long it waits for the first.
     *
     * @param runs whether it may hold several messages of one key, promising to skip the rest once one has failed
     */
    public record Demand(int max, long waitMillis, boolean runs) {
        public static final Demand NONE = new Demand(0, 0, false);

        public Demand {
            max = Math.max(0, Math.min(max, MAX_MESSAGES));
            waitMillis = Math.max(0, Math.min(waitMillis, MAX_WAIT_MILLIS));
        }
    }
}
