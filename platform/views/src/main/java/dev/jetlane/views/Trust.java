package dev.jetlane.views;

import com.hazelcast.cluster.Cluster;
import com.hazelcast.cluster.Member;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Knows whether a view's map is whole. It is from when every shard has been restored until a member that held part of it
 * leaves. Thread-safe.
 */
final class Trust {
    private static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final Cluster cluster;
    private final Board board;
    private volatile @Nullable Verdict verdict;

    /**
     * What was found with these members.
     *
     * @param announced where the map is not whole: rows that readers may have seen, and that it may have lost
     */
    record Verdict(Set<Member> members, boolean whole, Map<String, Row> announced, long at) {}

    Trust(Cluster cluster, Board board) {
        this.cluster = cluster;
        this.board = board;
    }

    static Set<UUID> ids(Set<Member> members) {
        return members.stream().map(Member::getUuid).collect(Collectors.toUnmodifiableSet());
    }

    static boolean isWhole(List<Checkpoint> shards, Set<Member> members) {
        Set<UUID> present = ids(members);
        return !shards.isEmpty() && shards.stream().allMatch(shard -> present.containsAll(shard.members));
    }

    /** Costs next to nothing while the members stay the same and the map is whole. */
    Verdict verdict() {
        Verdict known = verdict;
        boolean applies = known != null && stillHolds(known);
        if (known != null && applies && (known.whole() || System.nanoTime() - known.at() < RECHECK_NANOS)) {
            return known;
        }
        Set<Member> members = cluster.getMembers();
        boolean whole = isWhole(board.published(), members);
        Map<String, Row> announced = Map.of();
        if (!whole) {
            announced = known != null && applies ? known.announced() : board.announced();
        }
        var fresh = new Verdict(members, whole, announced, System.nanoTime());
        verdict = fresh;
        return fresh;
    }

    @SuppressWarnings("ReferenceEquality") // A member returns the same set until it changes; this saves comparing.
    boolean stillHolds(Verdict earlier) {
        Set<Member> members = cluster.getMembers();
        return members == earlier.members() || members.equals(earlier.members());
    }
}
