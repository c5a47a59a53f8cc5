package dev.jetlane.internals;

import static com.hazelcast.jet.aggregate.AggregateOperations.counting;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hazelcast.function.FunctionEx;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.core.processor.Processors;
import com.hazelcast.jet.kafka.KafkaSinks;
import com.hazelcast.jet.kafka.KafkaSources;
import com.hazelcast.jet.kafka.impl.WriteKafkaP;
import com.hazelcast.jet.pipeline.JournalInitialPosition;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.ServiceFactories;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.Sources;
import com.hazelcast.jet.pipeline.StreamStage;
import com.hazelcast.jet.pipeline.WindowDefinition;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** What Jetlane assumes of how Jet builds a pipeline. */
class PipelineGraphTest {
    private static final Properties KAFKA = new Properties();

    private record RefusingPolicy() implements KafkaPolicy {
        @Override
        public Bookmarks bookmarks(Processor.Context source) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void checkWritable(String topic) {
            throw new IllegalArgumentException(topic + " is closed");
        }
    }

    @Test
    void connectorsNameWhatTheyTouchWhateverTheirStagesAreCalled() {
        Pipeline pipeline = Pipeline.create();
        StreamStage<Map.Entry<String, String>> events = pipeline.readFrom(
                        KafkaSources.<String, String>kafka(KAFKA, "b", "a"))
                .withNativeTimestamps(0)
                .setName("1");
        events.writeTo(Sinks.map("put")).setName("2");
        events.writeTo(Sinks.mapWithMerging("merged", String::concat)).setName("3");
        events.writeTo(Sinks.mapWithEntryProcessor("processed", Map.Entry::getKey, event -> entry -> null))
                .setName("4");
        events.writeTo(Sinks.list("listed")).setName("5");
        events.writeTo(KafkaSinks.kafka(KAFKA, "out")).setName("6");
        events.writeTo(Sinks.files("folder"));
        pipeline.readFrom(Sources.mapJournal("journaled", JournalInitialPosition.START_FROM_OLDEST))
                .withIngestionTimestamps()
                .setName("7")
                .writeTo(Sinks.noop());
        pipeline.readFrom(Sources.map("only read")).writeTo(Sinks.logger());

        var graph = new PipelineGraph(pipeline, 2);

        assertThat(graph.topicsRead()).containsExactly("a", "b");
        assertThat(graph.topicsWritten()).containsExactly("out");
        assertThat(graph.structuresWritten()).containsExactly("listed", "merged", "processed", "put");
        assertThat(graph.journalsRead()).containsExactly("journaled");
    }

    @Test
    void onlyStagesThatRememberItemsAreState() {
        assertThat(hasState(in -> in.map(Object::toString)
                        .filter(text -> true)
                        .merge(in.map(String::trim))
                        .peek()))
                .isFalse();
        assertThat(hasState(in -> in.mapUsingService(ServiceFactories.sharedService(any -> ""), String::concat)
                        .setName("renamed")))
                .isFalse();
        assertThat(hasState(in -> in.groupingKey(text -> text).mapUsingIMap("map", (text, found) -> text)))
                .isFalse();

        assertThat(hasState(in -> in.rollingAggregate(counting()))).isTrue();
        assertThat(hasState(in -> in.groupingKey(text -> text).mapStateful(() -> 0, (state, key, text) -> text)))
                .isTrue();
        assertThat(hasState(in -> in.window(WindowDefinition.tumbling(1)).distinct()))
                .isTrue();
        assertThat(hasState(in -> in.customTransform("custom", Processors.mapP(FunctionEx.identity()))))
                .isTrue();
    }

    @Test
    void aSupervisedKafkaSinkHasNoTransactionsAndAsksBeforeEachRecord() {
        Processor sink = WriteKafkaP.<String, String, String>supplier(
                        KAFKA, topic -> new ProducerRecord<>(topic, ""), true)
                .get();

        var unused = new SupervisedStage(sink, new RefusingPolicy());

        assertThat(new PrivateField<Boolean>(WriteKafkaP.class, "exactlyOnce").get(sink))
                .isFalse();
        var toRecord = new PrivateField<Function<String, ?>>(WriteKafkaP.class, "toRecordFn").get(sink);
        assertThatThrownBy(() -> toRecord.apply("audit")).hasMessage("audit is closed");
    }

    private static boolean hasState(Function<StreamStage<String>, StreamStage<?>> stages) {
        Pipeline pipeline = Pipeline.create();
        stages.apply(pipeline.readFrom(
                                KafkaSources.<String, String, String>kafka(KAFKA, record -> record.value(), "in"))
                        .withNativeTimestamps(0))
                .writeTo(Sinks.noop());
        return new PipelineGraph(pipeline, 2).hasState();
    }
}
