package dev.jetlane.views.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class MemoryLimitTest {
    private static final long MB = 1 << 20;

    private final List<String> reasons = new ArrayList<>();
    private long live;
    private long garbage;
    private long nanos;
    private int collections;

    private final HeapWatch watch = new HeapWatch(
            new Heap() {
                @Override
                public long max() {
                    return 1000 * MB;
                }

                @Override
                public long tenuredMax() {
                    return max();
                }

                @Override
                public long used() {
                    return live + garbage;
                }

                @Override
                public void collect(long enough) {
                    collections++;
                    garbage = 0;
                }
            },
            Runnable::run,
            () -> nanos);

    private final MemoryLimit growing = new MemoryLimit(watch, "visits v1", "host:1", reasons::add);

    @Test
    void onlyTheViewThatGrowsIsPaused() {
        var steady = new MemoryLimit(watch, "stock v1", "host:1", reasons::add);
        live = 710 * MB;
        assertThat(growing.holds(100 * MB)).isFalse();
        assertThat(steady.holds(500 * MB)).isFalse();
        assertThat(collections).isZero();

        assertThat(growing.holds(106 * MB)).isTrue();
        assertThat(steady.holds(501 * MB)).isFalse();
        assertThat(reasons).singleElement().asString().contains("host:1", "710 of its 1000 MB", "growing");
    }

    @Test
    void garbageIsNoShortage() {
        live = 300 * MB;
        garbage = 500 * MB;
        growing.holds(0);
        growing.holds(50 * MB);

        assertThat(growing.holds(50 * MB)).isFalse();
        assertThat(reasons).isEmpty();
    }

    @Test
    void aLongPauseCostsFewCollectionsAndEndsSoonAfterAnotherViewHasGone() {
        live = 710 * MB;
        growing.holds(0);
        for (int second = 0; second < 3600; second++) {
            assertThat(holdsAfter(Duration.ofSeconds(1))).isTrue();
        }
        assertThat(collections).isLessThan(20);

        live = 690 * MB;
        assertThat(holdsAfter(Duration.ZERO)).as("just below the limit").isTrue();

        live = 400 * MB;
        garbage = 310 * MB;
        watch.released();
        holdsAfter(Duration.ofSeconds(2));
        assertThat(holdsAfter(Duration.ZERO)).isFalse();
    }

    @Test
    void aRestoreThatDoesNotFitGivesWayAndBeginsAgain() throws InterruptedException, ExecutionException {
        var attempts = new AtomicInteger();
        var limit = new MemoryLimit(watch, "visits v1", "host:1", reason -> {
            reasons.add(reason);
            live = 100 * MB;
        });
        live = 830 * MB;
        limit.requireRoom(MB);

        int attempt = limit.restore(400 * MB, () -> {
            attempts.incrementAndGet();
            CompletableFuture.runAsync(() -> limit.requireRoom(400 * MB)).get();
            return attempts.get();
        });

        assertThat(attempt).isEqualTo(2);
        assertThat(reasons).singleElement().asString().contains("does not fit");
    }

    private boolean holdsAfter(Duration time) {
        nanos += time.toNanos();
        return growing.holds(50 * MB);
    }
}
