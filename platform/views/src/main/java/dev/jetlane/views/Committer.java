package dev.jetlane.views;

import com.hazelcast.jet.core.AbstractProcessor;

/** The job's sink: makes each commit durable and then visible. Shards commit side by side, off Jet's thread. */
final class Committer extends AbstractProcessor {
    private static final int THREADS = 8;

    private final Threads threads;

    Committer(ViewLayout layout) {
        threads = new Threads("commit " + layout.id().name(), Math.min(THREADS, layout.shards()));
    }

    /** It never blocks, but a cooperative processor would keep Jet's shared threads spinning while all is idle. */
    @Override
    public boolean isCooperative() {
        return false;
    }

    @Override
    protected boolean tryProcess(int ordinal, Object item) {
        var commit = (Commit) item;
        threads.execute(() -> {
            try {
                commit.store().commit(commit);
                commit.done().complete(commit.checkpoint());
            } catch (Throwable e) {
                commit.done().completeExceptionally(e);
            }
        });
        return true;
    }

    @Override
    public void close() {
        threads.close();
    }
}
