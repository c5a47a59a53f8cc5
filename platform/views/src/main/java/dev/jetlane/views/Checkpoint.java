package dev.jetlane.views;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import tools.jackson.databind.json.JsonMapper;

/** Where a shard stands. It is stored as JSON with each commit, under the key {@code c}. Not thread-safe. */
final class Checkpoint {
    static final byte[] LOG_KEY = {'c'};

    private static final int FORMAT = 1;
    private static final JsonMapper JSON = JsonMapper.builder()
            .changeDefaultVisibility(visible -> visible.withFieldVisibility(JsonAutoDetect.Visibility.ANY))
            .build();

    int format = FORMAT;
    long stamp;

    /** Marks this view's dead letters, in a topic that it shares with its other versions. */
    String owner = "";

    String topicId = "";

    /** Whether the shard has read from an earlier topic of the same name. */
    boolean outlivedTopic;

    /** The next offset of each of the shard's source partitions. */
    Map<Integer, Long> positions = new TreeMap<>();

    /** The newest event time in each of them, for windows. */
    Map<Integer, Long> newest = new TreeMap<>();

    long watermark = Long.MIN_VALUE;
    long forwardPosition;

    /** How many records have been forwarded to each shard, and taken from each. */
    long[] sent = {};

    long[] received = {};

    /** Which dead-letter topic has been replayed up to which offset. The first shard keeps these. */
    long replayTopic;

    long replayPosition;

    long events;
    long deadLetters;
    long replayed;
    long missed;
    long rows;
    long bytes;

    /** The members that held the map when the shard was restored. On the board only. */
    Set<UUID> members = Set.of();

    static Checkpoint first(ViewId id, int shards) {
        var checkpoint = new Checkpoint();
        checkpoint.owner = id.toString();
        checkpoint.sent = new long[shards];
        checkpoint.received = new long[shards];
        return checkpoint;
    }

    static Checkpoint read(byte[] json) {
        Checkpoint checkpoint = JSON.readValue(json, Checkpoint.class);
        if (checkpoint.format != FORMAT) {
            throw new IllegalStateException(
                    "Checkpoint format %d is from a newer Jetlane; upgrade this member".formatted(checkpoint.format));
        }
        return checkpoint;
    }

    byte[] write() {
        return JSON.writeValueAsBytes(this);
    }

    boolean hasReached(Map<Integer, Long> marks) {
        return marks.entrySet().stream().allMatch(mark -> positions.getOrDefault(mark.getKey(), 0L) >= mark.getValue());
    }

    /** How many records the senders had forwarded that the receivers had not taken. */
    static long forwardsUnderWay(List<Checkpoint> senders, List<Checkpoint> receivers) {
        long count = 0;
        for (int from = 0; from < senders.size(); from++) {
            for (int to = 0; to < receivers.size(); to++) {
                count += Math.max(0, senders.get(from).sent[to] - receivers.get(to).received[from]);
            }
        }
        return count;
    }

    int shards() {
        return sent.length;
    }
}
