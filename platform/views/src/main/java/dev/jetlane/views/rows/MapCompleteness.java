package dev.jetlane.views.rows;

import com.hazelcast.cluster.Cluster;
import com.hazelcast.cluster.Member;
import dev.jetlane.views.exchange.ViewExchange;
import dev.jetlane.views.exchange.ViewReport;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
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
    record Finding(Set<Member> members, boolean whole, List<Integer> restoring, long at) {}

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
        BitSet whole = report.wholeShards(members);
        List<Integer> restoring = IntStream.range(0, report.shards())
                .filter(shard -> !whole.get(shard))
                .boxed()
                .toList();
        var fresh = new Finding(members, report.isWhole(members), restoring, System.nanoTime());
        finding = fresh;
        return fresh;
    }

    @SuppressWarnings("ReferenceEquality") // A member returns the same set until it changes; this saves comparing.
    boolean stillHolds(Finding earlier) {
        Set<Member> members = cluster.getMembers();
        return members == earlier.members() || members.equals(earlier.members());
    }
}
