package dev.jetlane.views.job;

import dev.jetlane.threads.Cleanups;
import dev.jetlane.views.exchange.Signal;
import dev.jetlane.views.exchange.ViewExchange;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the bytes that one reader has on their way to the writers. Jet's queues bound only the number of items, and a
 * queue full of large records would fill the heap.
 */
final class ReadAhead implements AutoCloseable {
    private static final long BYTES_PER_RECEIPT =
            Math.min(4 << 20, Runtime.getRuntime().maxMemory() / 512);
    private static final int MAX_RECEIPTS_OWED = 6;
    private static final int RECORD_OVERHEAD = 200;
    private static final Duration REPEAT = Duration.ofSeconds(1);

    private final ViewExchange exchange;
    private final long execution;
    private final int input;
    private final int reader;

    /** By writer, the number of its last receipt. */
    private final Map<Integer, Long> receipts = new ConcurrentHashMap<>();

    private final Semaphore news = new Semaphore(0);
    private final UUID listener;
    private Signal.@Nullable ReceiptRequest last;
    private long askedAt;
    private long bytes;

    ReadAhead(ViewExchange exchange, long execution, int input, int reader) {
        this.exchange = exchange;
        this.execution = execution;
        this.input = input;
        this.reader = reader;
        this.listener = exchange.toReaders().addMessageListener(message -> take(message.getMessageObject()));
    }

    void begin(int[] writerOfShard) {
        IntStream.of(writerOfShard).forEach(writer -> receipts.put(writer, 0L));
    }

    private void take(Signal signal) {
        if (signal instanceof Signal.Receipt receipt
                && receipt.execution() == execution
                && receipt.input() == input
                && receipt.reader() == reader) {
            receipts.merge(receipt.writer(), receipt.number(), Math::max);
            news.release();
        }
    }

    /** Takes a poll's records, and the offsets after all records so far. */
    void handed(ConsumerRecords<byte[], byte[]> records, Map<Integer, Long> offsets) {
        for (TopicPartition partition : records.partitions()) {
            for (ConsumerRecord<byte[], byte[]> record : records.records(partition)) {
                bytes += RECORD_OVERHEAD + record.serializedKeySize() + record.serializedValueSize();
            }
        }
        if (bytes >= BYTES_PER_RECEIPT) {
            long number = (last == null ? 0 : last.number()) + bytes / BYTES_PER_RECEIPT;
            bytes %= BYTES_PER_RECEIPT;
            ask(new Signal.ReceiptRequest(execution, input, reader, number, Map.copyOf(offsets)));
        }
    }

    private void ask(Signal.ReceiptRequest request) {
        last = request;
        askedAt = System.nanoTime();
        exchange.toWriters().publish(request);
    }

    /** Returns whether more may be read. */
    boolean awaitRoom(Duration timeout) {
        news.drainPermits();
        try {
            while (last != null && last.number() - Collections.min(receipts.values()) >= MAX_RECEIPTS_OWED) {
                if (!news.tryAcquire(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
                    if (System.nanoTime() - askedAt > REPEAT.toNanos()) {
                        ask(last);
                    }
                    return false;
                }
            }
            return true;
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    @Override
    public void close() {
        Cleanups.later(() -> exchange.toReaders().removeMessageListener(listener));
    }
}
