package dev.jetlane.views;

import static java.util.Objects.requireNonNull;

import dev.jetlane.state.Broker;
import dev.jetlane.state.DeadLetter;
import dev.jetlane.state.Records;
import dev.jetlane.state.Signer;
import dev.jetlane.views.fold.Input;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;

/** Lists and replays one view's dead letters. */
final class DeadLetters {
    private static final Duration REPLAY_WAIT = Duration.ofSeconds(30);

    private final Broker broker;
    private final ViewId id;
    private final Board board;

    DeadLetters(Broker broker, ViewId id, Board board) {
        this.broker = broker;
        this.id = id;
        this.board = board;
    }

    List<DeadLetter> list(int limit) {
        var letters = new ArrayList<DeadLetter>();
        read((letter, epoch, offset) -> {
            letters.add(letter);
            return letters.size() < limit;
        });
        return letters;
    }

    /** The first shard ignores letters that it has had before, so a replay that is repeated or raced counts once. */
    long replay() {
        Signer signer = broker.signer(id.forwardTopic(broker.namespace()));
        var count = new AtomicLong();
        var last = new AtomicReference<Predicate<Checkpoint>>(first -> true);
        try (Producer<byte[], byte[]> producer = broker.producer(Map.of())) {
            var sent = new ArrayDeque<Future<RecordMetadata>>();
            read((letter, epoch, offset) -> {
                var parcel = new Parcel(Parcel.REPLAY, epoch, offset);
                parcel.add(new Input(
                        letter.key(), letter.value(), letter.partition(), letter.offset(), letter.timestamp()));
                sent.add(producer.send(signer.sign(0, Parcel.LOG_KEY, parcel.toBytes())));
                while (!sent.isEmpty() && sent.element().isDone()) {
                    broker.topics().await(sent.remove());
                }
                count.incrementAndGet();
                last.set(first -> first.replayTopic == epoch && first.replayPosition > offset);
                return true;
            });
            sent.forEach(broker.topics()::await);
        }
        awaitFirstShard(requireNonNull(last.get()));
        return count.get();
    }

    /** The replay is durable already; waiting only makes the next listing show it. */
    private void awaitFirstShard(Predicate<Checkpoint> done) {
        long deadline = System.nanoTime() + REPLAY_WAIT.toNanos();
        while (System.nanoTime() < deadline
                && board.published().stream().limit(1).noneMatch(done)) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
    }

    private interface Reader {
        boolean accept(DeadLetter letter, long epoch, long offset);
    }

    private void read(Reader reader) {
        Checkpoint first = board.published().stream().findFirst().orElseThrow(() -> new ViewRestoring(id));
        broker.topics().describe(broker.namespace().deadLetterTopic(id.name())).ifPresent(topic -> {
            long epoch = topic.id().hashCode();
            Records.read(
                    broker,
                    new TopicPartition(topic.name(), 0),
                    first.replayTopic == epoch ? first.replayPosition : 0,
                    record -> DeadLetter.from(record)
                            .filter(letter -> letter.owner().equals(first.owner))
                            .map(letter -> reader.accept(letter, epoch, record.offset()))
                            .orElse(true));
        });
    }
}
