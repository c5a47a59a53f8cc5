package dev.jetlane.views.job;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.topic.ITopic;
import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.plan.Plan;
import dev.jetlane.engine.shard.Mark;
import dev.jetlane.engine.shard.Router;
import dev.jetlane.engine.stored.ShardProgress;
import dev.jetlane.state.Broker;
import dev.jetlane.views.exchange.RunStart;
import dev.jetlane.views.exchange.Signal;
import dev.jetlane.views.exchange.ViewExchange;
import dev.jetlane.views.layout.SpecSource;
import dev.jetlane.views.layout.ViewId;
import dev.jetlane.views.layout.ViewLayout;
import dev.jetlane.views.layout.ViewTopics;
import dev.jetlane.views.letters.LetterTopic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** The service of Jet's decoding stage: reads batches of records on a thread of its own, in order, and routes them. */
final class DecodeService implements AutoCloseable {
    private static final Duration REPEAT = Duration.ofSeconds(5);

    private final HazelcastInstance member;
    private final SpecSource code;
    private final ViewId id;
    private final int input;
    private final long execution;
    private final ViewExchange exchange;
    private final ITopic<Signal> signals;
    private final CodeRunner runner;
    private final Map<Integer, Mark> lastMarks = new ConcurrentHashMap<>();
    private @Nullable Routing<?> routing;

    private record Routing<E>(Router<E> router, int epoch, boolean headers, int[] routeOfShard) {}

    DecodeService(Processor.Context context, ViewLayout layout, SpecSource code, int input) {
        this.member = context.hazelcastInstance();
        this.code = code;
        this.id = layout.id();
        this.input = input;
        this.execution = context.executionId();
        this.exchange = new ViewExchange(member, layout.id());
        this.signals = exchange.toWriters();
        this.runner = new CodeRunner("decode " + layout.id().name(), exchange);
        runner.repeat(REPEAT, () -> publish(List.copyOf(lastMarks.values())));
    }

    CompletableFuture<List<RoutedItem>> decode(List<ConsumerRecord<byte[], byte[]>> records) {
        return runner.submit(() -> {
            routing = routing == null ? begin() : routing;
            return route(records, routing);
        });
    }

    private <E> List<RoutedItem> route(List<ConsumerRecord<byte[], byte[]>> records, Routing<E> with) {
        long now = System.currentTimeMillis();
        var items = new ArrayList<RoutedItem>(records.size());
        Router.Sink<E> sink = (item, record, reading) ->
                items.add(new RoutedItem(with.routeOfShard()[item.shard()], item.shard(), record, reading, item));
        for (ConsumerRecord<byte[], byte[]> record : records) {
            with.router().read(sourceRecord(input, with.epoch(), record, with.headers()), now, sink);
        }
        List<Mark> marks = with.router().marks();
        marks.forEach(mark -> lastMarks.put(mark.partition(), mark));
        publish(marks);
        return items;
    }

    static SourceRecord sourceRecord(int input, int epoch, ConsumerRecord<byte[], byte[]> record, boolean withHeaders) {
        return new SourceRecord(
                input,
                epoch,
                record.partition(),
                record.offset(),
                record.timestamp(),
                record.key(),
                record.value(),
                withHeaders ? LetterTopic.headersUnder("", record) : Map.of(),
                "");
    }

    private void publish(List<Mark> marks) {
        if (!marks.isEmpty()) {
            signals.publish(new Signal.Marks(execution, marks));
        }
    }

    /** No record comes before the run has started. */
    private Routing<?> begin() {
        RunStart start = exchange.start(execution).orElseThrow();
        ShardProgress from = start.from().least();
        Plan<?> plan = new ViewTopics(Broker.of(member).namespace(), id)
                .plan(runner.keep(code.open(member)).spec());
        return new Routing<>(
                new Router<>(plan, input, from, start.writerOfShard(), runner.activity()),
                from.inputs().get(input).epoch(),
                plan.readsHeaders(),
                IntStream.of(start.writerOfShard())
                        .map(writer -> start.routeOfWriter()[writer])
                        .toArray());
    }

    @Override
    public void close() {
        runner.close();
    }
}
