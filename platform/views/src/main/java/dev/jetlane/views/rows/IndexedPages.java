package dev.jetlane.views.rows;

import static java.util.Objects.requireNonNull;

import com.hazelcast.cluster.Member;
import com.hazelcast.config.Config;
import com.hazelcast.core.HazelcastException;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.IExecutorService;
import dev.jetlane.binding.index.IndexPlan;
import dev.jetlane.binding.index.PageRows;
import dev.jetlane.binding.index.RowPosition;
import dev.jetlane.internals.IndexCursor;
import dev.jetlane.internals.JsonIndexes;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;

/** Merges a page from every member's index. It answers only where those held each partition exactly once between them. */
public final class IndexedPages {
    private static final String EXECUTOR = "jetlane.index-reads";

    /** How long a read waits for rows that are on their way to another member. */
    private static final Duration MOVING = Duration.ofSeconds(4);

    private final HazelcastInstance hazelcast;
    private final String map;
    private final IExecutorService members;

    IndexedPages(HazelcastInstance hazelcast, String map) {
        this.hazelcast = hazelcast;
        this.map = map;
        this.members = hazelcast.getExecutorService(EXECUTOR);
    }

    public static void configure(Config member) {
        JsonIndexes.configure(member);
        // More threads than long reads can keep waiting.
        member.getExecutorConfig(EXECUTOR).setPoolSize(24).setStatisticsEnabled(false);
    }

    RowPage read(IndexPlan plan) {
        return Waiting.retrying(IndexCursor::isChanging, MOVING, () -> readOnce(plan));
    }

    private RowPage readOnce(IndexPlan plan) {
        Set<Member> present = hazelcast.getCluster().getMembers();
        var read = new ReadIndex(map, plan);
        var remote = new HashMap<Member, Future<MemberRows>>();
        var parts = new ArrayList<MemberRows>();
        try {
            present.stream()
                    .filter(member -> !member.localMember())
                    .forEach(member -> remote.put(member, members.submitToMember(read, member)));
            if (remote.size() < present.size()) {
                parts.add(read.on(hazelcast));
            }
            remote.forEach((member, part) -> parts.add(answerOf(member, part)));
        } catch (HazelcastException | IllegalStateException | RejectedExecutionException memberLeft) {
            throw IndexCursor.changing();
        }
        return merged(plan, parts);
    }

    /** Hazelcast would go on calling a member that has left for minutes, and so would a cancellation. */
    private MemberRows answerOf(Member member, Future<MemberRows> part) {
        long deadline = System.nanoTime() + ReadIndex.TIMEOUT.plusSeconds(3).toNanos();
        while (!Waiting.isDoneWithin(part, Waiting.STEP)) {
            if (!hazelcast.getCluster().getMembers().contains(member) || System.nanoTime() - deadline >= 0) {
                throw IndexCursor.changing();
            }
        }
        return Waiting.result(part, Waiting.STEP, "Reading an index");
    }

    private RowPage merged(IndexPlan plan, List<MemberRows> parts) {
        PageRows<RowPosition, Row> page = plan.page(Row::length);
        var covered = new BitSet();
        for (MemberRows part : parts) {
            if (part.refusal != null) {
                throw part.refusal;
            } else if (covered.intersects(part.partitions)) {
                throw IndexCursor.changing();
            }
            covered.or(part.partitions);
            var rows = new TreeMap<RowPosition, Row>(page.rows().comparator());
            part.rows.forEach((key, row) -> rows.put(requireNonNull(plan.place(key, row.bytes(), row.offset())), row));
            page.merge(rows, part.more);
        }
        if (covered.cardinality()
                < hazelcast.getPartitionService().getPartitions().size()) {
            throw IndexCursor.changing();
        }
        return new RowPage(
                page.rows().entrySet().stream()
                        .map(row -> Map.entry(row.getKey().key(), row.getValue()))
                        .toList(),
                page.hasMore() ? page.rows().lastKey().cursor() : null);
    }
}
