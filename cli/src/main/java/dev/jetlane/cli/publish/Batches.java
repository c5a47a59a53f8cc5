package dev.jetlane.cli.publish;

import dev.jetlane.cli.client.GatewayError;
import dev.jetlane.cli.terminal.Failure;
import dev.jetlane.cli.terminal.Progress;
import dev.jetlane.cli.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** Gathers events as JSON Lines. One batch is sent at a time, which keeps their order, while the next is written. */
final class Batches implements AutoCloseable {
    private static final int BATCH_BYTES = 2 << 20;
    private static final JsonFactory LINES =
            JsonFactory.builder().rootValueSeparator("").build();

    private final ByteArrayOutputStream batch = new ByteArrayOutputStream();
    private final JsonGenerator json = writerTo(batch);
    private final ExecutorService sender = Executors.newSingleThreadExecutor();
    private final Progress progress = new Progress("Publishing");
    private final long total;
    private final Consumer<byte[]> destination;
    private CompletableFuture<Long> inFlight = CompletableFuture.completedFuture(0L);
    private long written;
    private long acknowledged;

    Batches(long total, Consumer<byte[]> destination) {
        this.total = total;
        this.destination = destination;
    }

    static JsonGenerator writerTo(OutputStream out) {
        return LINES.createGenerator(ObjectWriteContext.empty(), out);
    }

    /** Write one object here, then call {@link #eventWritten}. */
    JsonGenerator json() {
        return json;
    }

    void eventWritten() {
        json.writeRaw('\n');
        written++;
        if (batch.size() >= BATCH_BYTES) {
            send();
        }
    }

    /** Returns once every event is acknowledged. */
    void finish() {
        send();
        awaitAcknowledgement();
    }

    private void send() {
        json.flush();
        byte[] lines = batch.toByteArray();
        batch.reset();
        awaitAcknowledgement();
        long upTo = written;
        if (lines.length > 0) {
            inFlight = CompletableFuture.supplyAsync(
                    () -> {
                        destination.accept(lines);
                        return upTo;
                    },
                    sender);
        }
    }

    private void awaitAcknowledgement() {
        try {
            acknowledged = inFlight.join();
        } catch (CompletionException e) {
            if (acknowledged > 0 && e.getCause() instanceof GatewayError error) {
                throw new Failure(
                        "Stopped after the first %s of %d%s: %s"
                                .formatted(
                                        Terminal.count(acknowledged, "event"),
                                        total,
                                        error.isTemporary() ? ", and perhaps some of the next" : "",
                                        error.getMessage()),
                        error);
            }
            throw e;
        }
        progress.show((double) acknowledged / (double) total, Terminal.count(acknowledged, "event"));
    }

    @Override
    public void close() {
        progress.close();
        sender.shutdownNow();
    }
}
