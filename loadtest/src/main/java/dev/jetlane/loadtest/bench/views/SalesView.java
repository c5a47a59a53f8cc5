package dev.jetlane.loadtest.bench.views;

import dev.jetlane.loadtest.stack.Stack;

/** A view of sales by product with a topic of its own, for measurements that need rows of a known shape. */
public final class SalesView {
    private final Stack stack;
    private final RowCheck check;

    /** Writes the events, and deploys nothing yet. */
    public SalesView(Stack stack, String name, int keys, int events, int partitions) {
        this.stack = stack;
        this.check = new RowCheck(new SalesWork(name), keys, Math.max(1, events / keys));
        new TopicBacklog(stack.kafka(), check.work(), keys, true, partitions).write(0, check.rounds());
    }

    /** Of the view and of its topic. */
    public String name() {
        return check.work().view();
    }

    public int rows() {
        return check.keys();
    }

    /** Returns once the rows are served. */
    public void deploy() {
        check.work().deploy(stack);
        awaitServed();
    }

    public void awaitServed() {
        check.awaitServed(stack);
    }

    /** Reads and checks every row, page by page. */
    public void readAll() {
        check.checkServed(stack);
    }
}
