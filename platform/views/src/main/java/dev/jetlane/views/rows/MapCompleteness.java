package dev.jetlane.views.rows;

import com.hazelcast.cluster.Cluster;
import com.hazelcast.cluster.Member;
import dev.jetlane.engine.event.Keys;
import dev.jetlane.views.exchange.ViewExchange;
import dev.jetlane.views.exchange.ViewReport;
import java.time.Duration;
import java.util.BitSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Knows which of a view's shards have all their rows in the map. A shard has from when it is restored until a member that
 * held part of the map leaves. Thread-safe.
 */
final class MapCompleteness {
    private static final Duration RECHECK = Duration.ofMillis(10);

    private final Cluster cluster;
    private final ViewExchange exchange;
    private volatile @Nullable Finding finding;

    /** What was found with these members. */
    record Finding(Set<Member> members, boolean whole, int shards, BitSet wholeShards, long at) {
        /** -1 where no shard has been restored. */
        int shardOf(String key) {
            return shards == 0 ? -1 : Keys.shardOf(key, shards);
        }

        boolean isWhole(int shard) {
            return shard >= 0 && wholeShards.get(shard);
        }
    }

    MapCompleteness(Cluster cluster, ViewExchange exchange) {
        this.cluster = cluster;
        this.exchange = exchange;
    }

    /** Costs next to nothing while the members stay the same and the map is whole. */
    Finding find() {
        Finding known = finding;
        if (known != null
                && stillHolds(known)
                && (known.whole() || System.nanoTime() - known.at() < RECHECK.toNanos())) {
            return known;
        }
        Set<Member> members = cluster.getMembers();
        ViewReport report = exchange.report();
        var fresh = new Finding(
                members, report.isWhole(members), report.shards(), report.wholeShards(members), System.nanoTime());
        finding = fresh;
        return fresh;
    }

    @SuppressWarnings("ReferenceEquality") // A member returns the same set until it changes; this saves comparing.
    boolean stillHolds(Finding earlier) {
        Set<Member> members = cluster.getMembers();
        return members == earlier.members() || members.equals(earlier.members());
    }
}
