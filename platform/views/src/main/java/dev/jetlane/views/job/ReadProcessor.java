package dev.jetlane.views.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.hazelcast.jet.core.Outbox;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.core.Watermark;
import dev.jetlane.views.exchange.ViewExchange;
import dev.jetlane.views.layout.SpecSource;
import dev.jetlane.views.layout.ViewLayout;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The job's source. It emits what a reader decodes on a thread of its own, so that no application's code holds Jet's. */
final class ReadProcessor implements Processor {
    /** Jet notices a cancellation only between calls. */
    private static final long WAIT_MILLIS = 100;

    /** After this many waits with no records, the view is taken to be at rest, and may be slower to end. */
    private static final int WAITS_BEFORE_REST = 100;

    private static final long RESTING_WAIT_MILLIS = 500;

    private final ViewLayout layout;
    private final SpecSource code;
    private final int input;
    private final BlockingQueue<List<RoutedItem>> batches = new ArrayBlockingQueue<>(2);
    private @Nullable Outbox outbox;
    private @Nullable CodeRunner runner;
    private CompletableFuture<?> reading = new CompletableFuture<>();
    private List<RoutedItem> batch = List.of();
    private int emitted;
    private int emptyWaits;

    ReadProcessor(ViewLayout layout, SpecSource code, int input) {
        this.layout = layout;
        this.code = code;
        this.input = input;
    }

    @Override
    public boolean isCooperative() {
        return false;
    }

    @Override
    public void init(Outbox edge, Processor.Context context) {
        outbox = edge;
        var own = new CodeRunner(
                "read " + layout.id().name(), new ViewExchange(context.hazelcastInstance(), layout.id()));
        runner = own;
        reading = own.submit(() -> {
            new ReaderLoop(context, layout, input, own).run(code, edge, batches);
            return own;
        });
    }

    @Override
    public boolean complete() {
        CodeRunner.throwFailure(reading);
        if (emitted == batch.size()) {
            batch = nextBatch();
            emitted = 0;
            emptyWaits = batch.isEmpty() ? Math.min(WAITS_BEFORE_REST, emptyWaits + 1) : 0;
        }
        Outbox edge = requireNonNull(outbox);
        while (emitted < batch.size() && edge.offer(0, batch.get(emitted))) {
            emitted++;
        }
        return false;
    }

    private List<RoutedItem> nextBatch() {
        try {
            long wait = emptyWaits < WAITS_BEFORE_REST ? WAIT_MILLIS : RESTING_WAIT_MILLIS;
            return requireNonNullElse(batches.poll(wait, TimeUnit.MILLISECONDS), List.of());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return List.of();
        }
    }

    @Override
    public boolean tryProcessWatermark(Watermark none) {
        return true;
    }

    @Override
    public void close() {
        if (runner != null) {
            runner.close();
        }
    }
}
