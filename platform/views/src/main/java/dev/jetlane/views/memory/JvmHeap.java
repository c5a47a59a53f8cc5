package dev.jetlane.views.memory;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** This process's heap, by its old generation. */
final class JvmHeap implements Heap {
    /** G1's first two collections after it has marked may free nothing. */
    private static final int FRUITLESS_COLLECTIONS = 3;

    private final long max = Runtime.getRuntime().maxMemory();
    private final List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();

    // Young pools take no threshold, and come first.
    private final MemoryPoolMXBean tenured = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported())
            .reduce((earlier, later) -> later)
            .orElseThrow();

    @SuppressWarnings("unused") // Written so that the compiler keeps the allocation.
    private volatile byte @Nullable [] garbage;

    @Override
    public long max() {
        return max;
    }

    @Override
    public long tenuredMax() {
        long own = tenured.getUsage().getMax();
        return own > 0 ? own : max;
    }

    @Override
    public long used() {
        return tenured.getUsage().getUsed();
    }

    @Override
    public void collect(long enough) {
        System.gc();
        // The launcher has G1 only mark here, with no long pause. It frees what it has found during its next young
        // collections, and those come only with allocation, of which a paused view does none.
        boolean marksOnly = tenured.getName().startsWith("G1");
        for (int fruitless = 0; marksOnly && fruitless < FRUITLESS_COLLECTIONS && used() >= enough; ) {
            long before = used();
            allocateUntilCollected();
            fruitless = used() < before - max / 200 ? 0 : fruitless + 1;
        }
    }

    private void allocateUntilCollected() {
        for (long before = collections(); collections() == before; ) {
            garbage = new byte[64 << 10];
        }
        garbage = null;
    }

    private long collections() {
        return collectors.stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                .sum();
    }
}
