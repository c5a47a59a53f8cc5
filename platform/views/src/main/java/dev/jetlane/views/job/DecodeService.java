package dev.jetlane.views.job;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.topic.ITopic;
import dev.jetlane.binding.Binding;
import dev.jetlane.engine.event.Item;
import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.plan.Plan;
import dev.jetlane.engine.shard.Mark;
import dev.jetlane.engine.shard.Router;
import dev.jetlane.engine.stored.ShardProgress;
import dev.jetlane.views.exchange.RunStart;
import dev.jetlane.views.exchange.Signal;
import dev.jetlane.views.exchange.ViewExchange;
import dev.jetlane.views.layout.SpecSource;
import dev.jetlane.views.layout.ViewLayout;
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
    private final int input;
    private final long execution;
    private final ViewExchange exchange;
    private final ITopic<Signal> signals;
    private final CodeRunner runner;
    private final Map<Integer, Mark> lastMarks = new ConcurrentHashMap<>();
    private @Nullable Routing routing;

    private record Routing(Router<?> router, int epoch, int[] routeOfShard) {}

    DecodeService(Processor.Context context, ViewLayout layout, SpecSource code, int input) {
        this.member = context.hazelcastInstance();
        this.code = code;
        this.input = input;
        this.execution = context.executionId();
        this.exchange = new ViewExchange(member, layout.id());
        this.signals = exchange.signals();
        this.runner = new CodeRunner("decode " + layout.id().name(), exchange);
        runner.repeat(REPEAT, () -> publish(List.copyOf(lastMarks.values())));
    }

    CompletableFuture<List<RoutedItem>> decode(List<ConsumerRecord<byte[], byte[]>> records) {
        return runner.submit(() -> route(records));
    }

    private List<RoutedItem> route(List<ConsumerRecord<byte[], byte[]>> records) {
        Routing with = routing == null ? begin() : routing;
        routing = with;
        long now = System.currentTimeMillis();
        var items = new ArrayList<RoutedItem>(records.size());
        for (ConsumerRecord<byte[], byte[]> record : records) {
            SourceRecord source = sourceRecord(input, with.epoch(), record);
            Item<?> item = with.router().read(source, now);
            items.add(new RoutedItem(with.routeOfShard()[item.shard()], item.shard(), source, item));
        }
        List<Mark> marks = with.router().marks();
        marks.forEach(mark -> lastMarks.put(mark.partition(), mark));
        publish(marks);
        return items;
    }

    static SourceRecord sourceRecord(int input, int epoch, ConsumerRecord<byte[], byte[]> record) {
        return new SourceRecord(
                input, epoch, record.partition(), record.offset(), record.timestamp(), record.key(), record.value());
    }

    private void publish(List<Mark> marks) {
        if (!marks.isEmpty()) {
            signals.publish(new Signal.Marks(execution, marks));
        }
    }

    /** No record comes before the run has started. */
    private Routing begin() {
        RunStart start = exchange.start(execution).orElseThrow();
        ShardProgress from = start.from().least();
        Plan<?> plan = Plan.of(runner.keep(code.open(member)).spec(), new Binding());
        return new Routing(
                new Router<>(plan, input, from, start.writerOfShard(), runner.activity()),
                from.inputs().get(input).epoch(),
                IntStream.of(start.writerOfShard())
                        .map(writer -> start.routeOfWriter()[writer])
                        .toArray());
    }

    @Override
    public void close() {
        runner.close();
    }
}
