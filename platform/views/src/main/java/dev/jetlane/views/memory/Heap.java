package dev.jetlane.views.memory;

/** A heap, as far as long-lived objects are concerned. Thread-safe. */
interface Heap {
    long max();

    /** How much of it long-lived objects may have. */
    long tenuredMax();

    /** What they take, counting those that have died since they were last collected. Quick. */
    long used();

    /** Blocks until {@link #used} is close to what is alive, or below this. */
    void collect(long enough);
}
