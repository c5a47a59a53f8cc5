package dev.jetlane.views;

import static java.util.Objects.requireNonNull;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.core.AbstractProcessor;
import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.api.spec.WindowSpec;
import dev.jetlane.binding.Binding;
import dev.jetlane.state.Broker;
import dev.jetlane.state.JobFailure;
import dev.jetlane.state.Signer;
import dev.jetlane.views.fold.Table;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.jspecify.annotations.Nullable;

/**
 * The job's source: restores its share of the shards, then reads and folds them on its own thread, and emits commits.
 * Folding here, and not in a later stage, saves a hand-off for every event.
 */
final class ShardReader extends AbstractProcessor {
    /** Jet notices a cancellation only between calls, and parks a processor after each call that emits nothing. */
    private static final long CALL_MILLIS = 100;

    private static final Duration BUSY_POLL = Duration.ofMillis(4);
    private static final Duration IDLE_POLL = Duration.ofMillis(CALL_MILLIS);
    private static final int RESTORE_THREADS = 4;

    private final ViewLayout layout;
    private final SpecSource source;
    private final List<Future<Shard<?>>> restoring = new ArrayList<>();
    private final List<ShardFeed> feeds = new ArrayList<>();
    private final Queue<Commit> commits = new ArrayDeque<>();
    private final Owned owned = new Owned();
    private @Nullable Running running;
    private @Nullable HazelcastInstance member;
    private boolean windowed;
    private boolean mapWasEmpty;

    private record Running(
            Consumer<byte[], byte[]> consumer, @Nullable WindowClock clock) {}

    ShardReader(ViewLayout layout, SpecSource source) {
        this.layout = layout;
        this.source = source;
    }

    @Override
    public boolean isCooperative() {
        return false;
    }

    @Override
    protected void init(Context context) {
        try {
            beginRestoring(context);
        } catch (RuntimeException e) {
            throw new JobFailure(e);
        }
    }

    private void beginRestoring(Context context) {
        HazelcastInstance here = context.hazelcastInstance();
        member = here;
        int[] mine = IntStream.range(0, layout.shards())
                .filter(shard -> owns(context, shard))
                .toArray();
        if (mine.length == 0) {
            return;
        }
        FoldSpec<?> spec = owned.keep(source.open(here)).spec();
        windowed = spec instanceof WindowSpec;
        mapWasEmpty = windowed || here.getMap(layout.id().mapName()).isEmpty();
        var binding = new Binding();
        var threads = owned.keep(new Threads("restore " + layout.id().name(), RESTORE_THREADS));
        for (int shard : mine) {
            restoring.add(threads.submit(() -> restore(here, spec, binding, shard)));
        }
    }

    /** Spreads shards over members first. The name decides where to begin, so that small views spread too. */
    private boolean owns(Context context, int shard) {
        int members = context.memberCount();
        int turn = shard + Math.floorMod(layout.id().name().hashCode(), members);
        return turn % members == context.memberIndex()
                && shard / members % context.localParallelism() == context.localProcessorIndex();
    }

    private <E> Shard<E> restore(HazelcastInstance here, FoldSpec<E> spec, Binding binding, int shard)
            throws InterruptedException, ExecutionException {
        Broker broker = Broker.of(here);
        if (shard == 0) {
            ViewTopics.ensureOutputs(broker, spec);
        }
        ShardStore store = owned.keep(new ShardStore(here, layout, shard, spec));
        Table<E> table = Table.of(spec, binding);
        Signer forwards = broker.signer(layout.id().forwardTopic(broker.namespace()));
        return new Shard<>(layout, shard, table, store, store.restore(table, mapWasEmpty), forwards);
    }

    @Override
    public boolean complete() {
        if (restoring.isEmpty()) {
            return true;
        }
        try {
            if (running == null) {
                running = startOnceRestored();
            }
            if (running != null && commits.isEmpty()) {
                readUntilCommit(running);
            }
        } catch (RuntimeException e) {
            throw new JobFailure(e);
        }
        while (!commits.isEmpty() && tryEmit(commits.element())) {
            commits.remove();
        }
        return false;
    }

    private @Nullable Running startOnceRestored() {
        List<Shard<?>> shards = restoring.stream()
                .filter(Future::isDone)
                .<Shard<?>>map(Threads::result)
                .toList();
        if (shards.size() < restoring.size()) {
            return null;
        }
        Broker broker = Broker.of(requireNonNull(member));
        Consumer<byte[], byte[]> consumer = broker.consumer(Map.of("auto.offset.reset", "none"));
        owned.keep(() -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
        shards.forEach(shard -> feeds.add(new ShardFeed(broker, layout, shard, consumer)));
        consumer.assign(
                feeds.stream().flatMap(feed -> feed.partitions().stream()).toList());
        feeds.forEach(ShardFeed::seek);
        return new Running(
                consumer,
                windowed ? new WindowClock(layout, new Board(member, layout.id()), broker.topics(), shards) : null);
    }

    private void readUntilCommit(Running with) {
        long start = System.currentTimeMillis();
        long now = start;
        while (commits.isEmpty() && Math.abs(now - start) < CALL_MILLIS) {
            ConsumerRecords<byte[], byte[]> records = poll(with.consumer(), now);
            now = System.currentTimeMillis();
            for (ShardFeed feed : feeds) {
                feed.feed(records, now);
            }
            if (with.clock() != null) {
                with.clock().tick(now);
            }
            for (ShardFeed feed : feeds) {
                Commit commit = feed.nextCommit(System.currentTimeMillis());
                if (commit != null) {
                    commits.add(commit);
                }
            }
        }
    }

    private ConsumerRecords<byte[], byte[]> poll(Consumer<byte[], byte[]> consumer, long now) {
        try {
            return consumer.poll(feeds.stream().anyMatch(feed -> feed.isBusy(now)) ? BUSY_POLL : IDLE_POLL);
        } catch (OffsetOutOfRangeException e) {
            for (ShardFeed feed : feeds) {
                feed.partitions().stream().filter(e.partitions()::contains).forEach(feed::recover);
            }
            return ConsumerRecords.empty();
        }
    }

    @Override
    public void close() {
        owned.close();
    }
}
