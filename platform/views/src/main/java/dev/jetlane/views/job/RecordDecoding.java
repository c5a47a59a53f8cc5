package dev.jetlane.views.job;

import dev.jetlane.engine.event.Activity;
import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.plan.Plan;
import dev.jetlane.engine.shard.Mark;
import dev.jetlane.engine.shard.Router;
import dev.jetlane.engine.stored.ShardProgress;
import dev.jetlane.state.FramedRecords;
import dev.jetlane.views.exchange.RunStart;
import dev.jetlane.views.letters.LetterTopic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Turns one reader's records into the items that the edge carries, and gathers these. One thread. */
final class RecordDecoding<E> {
    private final int input;
    private final int epoch;
    private final boolean headers;
    private final Activity activity;
    private final Router<E> router;
    private final Router.Sink<E> sink;
    private List<RoutedItem> items = new ArrayList<>();

    RecordDecoding(Plan<E> plan, int input, RunStart start, Activity activity) {
        ShardProgress from = start.from().least();
        this.input = input;
        this.epoch = from.inputs().get(input).epoch();
        this.headers = plan.readsHeaders();
        this.activity = activity;
        this.router = new Router<>(plan, input, from, start.writerOfShard(), activity);
        int[] routeOfShard = IntStream.of(start.writerOfShard())
                .map(writer -> start.routeOfWriter()[writer])
                .toArray();
        this.sink = (item, record, reading) ->
                items.add(new RoutedItem(routeOfShard[item.shard()], item.shard(), record, reading, item));
    }

    void read(ConsumerRecord<byte[], byte[]> record, long now) {
        router.read(sourceRecord(input, epoch, record, headers), now, sink);
        activity.end();
    }

    int gathered() {
        return items.size();
    }

    List<RoutedItem> takeItems() {
        List<RoutedItem> taken = items;
        items = new ArrayList<>(taken.size());
        return taken;
    }

    List<Mark> takeMarks() {
        return router.marks();
    }

    static SourceRecord sourceRecord(int input, int epoch, ConsumerRecord<byte[], byte[]> record, boolean withHeaders) {
        return new SourceRecord(
                input,
                epoch,
                record.partition(),
                record.offset(),
                record.timestamp(),
                FramedRecords.key(record),
                FramedRecords.value(record),
                withHeaders ? LetterTopic.headersUnder("", record) : Map.of(),
                "");
    }
}
