package dev.jetlane.views;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** Completes futures as a view's rows come to reflect given records. One poll of the board serves all who wait. */
final class Reflections {
    private static final long POLL_MILLIS = 3;

    private final Board board;
    private final Queue<Waiter> waiters = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean polling = new AtomicBoolean();
    private final Executor thread;

    Reflections(Board board, ViewId id) {
        this.board = board;
        this.thread = new Threads("await " + id.name(), 1)::execute;
    }

    CompletableFuture<Void> await(Map<Integer, Long> lastOffsets, Duration timeout) {
        var waiter = new Waiter(
                lastOffsets, new CompletableFuture<Void>().orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS));
        waiters.add(waiter);
        if (polling.compareAndSet(false, true)) {
            thread.execute(this::poll);
        }
        return waiter.done;
    }

    private void poll() {
        do {
            List<Checkpoint> shards = published();
            waiters.removeIf(waiter -> waiter.done.isDone() || waiter.finishes(shards));
            if (!waiters.isEmpty()) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
            }
            polling.set(false);
        } while (!waiters.isEmpty() && polling.compareAndSet(false, true));
    }

    private List<Checkpoint> published() {
        try {
            return board.published();
        } catch (RuntimeException clusterAway) {
            // Those who wait have deadlines.
            return List.of();
        }
    }

    private static final class Waiter {
        final Map<Integer, Long> lastOffsets;
        final CompletableFuture<Void> done;

        /** The checkpoints at which the records had been read; what they had forwarded must arrive too. */
        List<Checkpoint> read = List.of();

        Waiter(Map<Integer, Long> lastOffsets, CompletableFuture<Void> done) {
            this.lastOffsets = lastOffsets;
            this.done = done;
        }

        boolean finishes(List<Checkpoint> shards) {
            if (shards.isEmpty()) {
                return false;
            }
            if (read.isEmpty() && lastOffsets.entrySet().stream().allMatch(last -> hasRead(shards, last))) {
                read = shards;
            }
            return !read.isEmpty() && Checkpoint.forwardsUnderWay(read, shards) == 0 && done.complete(null);
        }

        private static boolean hasRead(List<Checkpoint> shards, Map.Entry<Integer, Long> last) {
            Checkpoint shard = shards.get(Math.floorMod(last.getKey(), shards.size()));
            return shard.positions.getOrDefault(last.getKey(), 0L) > last.getValue();
        }
    }
}
