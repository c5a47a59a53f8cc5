package dev.jetlane.pipelines;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.function.FunctionEx;
import com.hazelcast.jet.core.ProcessorMetaSupplier;
import com.hazelcast.jet.pipeline.ServiceFactories;
import com.hazelcast.jet.pipeline.ServiceFactory;
import com.hazelcast.jet.pipeline.Sink;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.Sources;
import com.hazelcast.jet.pipeline.StreamSource;
import dev.jetlane.api.Decoder;
import dev.jetlane.api.Topic;
import dev.jetlane.api.View;
import dev.jetlane.api.spec.Names;
import dev.jetlane.api.spec.TimeRules;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.JsonDecoder;
import dev.jetlane.binding.JsonReader;
import dev.jetlane.binding.RecordCodec;
import dev.jetlane.internals.KafkaConnectors;
import dev.jetlane.jet.PipelineContext;
import dev.jetlane.jet.ViewLookup;
import dev.jetlane.state.Broker;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Makes the sources, sinks and services of one build of a pipeline, and notes what they touch. */
final class BuildContext implements PipelineContext {
    private static final int READERS = 2;

    final Map<String, String> asked = new HashMap<>();
    final Set<String> topicsRead = new TreeSet<>();
    final Set<String> topicsWritten = new TreeSet<>();
    final Set<String> views = new TreeSet<>();
    private final Map<String, Topic> topics = new LinkedHashMap<>();
    private final Map<String, String> settings;

    BuildContext(Map<String, String> settings) {
        this.settings = settings;
    }

    List<Topic> topics() {
        return List.copyOf(topics.values());
    }

    @Override
    public <T> StreamSource<T> source(String topic, Class<T> type) {
        return source(topic, type, TimeRules.UNDECLARED);
    }

    @Override
    public <T> StreamSource<T> source(String topic, Class<T> type, TimeRules times) {
        if (type == String.class) {
            return source(
                    topic, (JsonDecoder<T>) value -> type.cast(Decoder.text().decode(value)));
        }
        if (type == byte[].class) {
            return source(topic, type::cast);
        }
        ZoneId zone = times.zone();
        TimeUnit unit = times.unit();
        FunctionEx<RecordCodec, Decoder<T>> decoder =
                records -> records.decoder(type, new Binding().input(type, new TimeRules(zone, unit)));
        // A type that cannot be read refuses the deploy.
        var unused = decoder.apply(RecordCodec.PLAIN);
        return decoding(topic, decoder);
    }

    @Override
    public <T> StreamSource<T> source(String topic, Decoder<T> decoder) {
        return decoding(topic, records -> records.decoder(decoder));
    }

    private <T> StreamSource<T> decoding(String topic, FunctionEx<RecordCodec, Decoder<T>> decoder) {
        topicsRead.add(Names.requireTopic(topic));
        return Sources.streamFromProcessorWithWatermarks(
                "read " + topic,
                true,
                time -> ProcessorMetaSupplier.of(
                        READERS,
                        new MemberProcessors(job -> KafkaConnectors.source(
                                topic,
                                new TopicDecoding<>(
                                        job.hazelcastInstance(), PipelineJob.idOf(job.jobConfig()), decoder),
                                time))));
    }

    @Override
    public <T> Sink<T> sink(String topic) {
        return publishing(
                topic,
                item -> item instanceof Map.Entry<?, ?> entry ? entry.getKey() : null,
                item -> item instanceof Map.Entry<?, ?> entry ? entry.getValue() : item);
    }

    @Override
    public <T> Sink<T> sink(String topic, FunctionEx<? super T, ?> key) {
        return publishing(topic, key, item -> item);
    }

    private <T> Sink<T> publishing(
            String topic, FunctionEx<? super T, ? extends @Nullable Object> key, FunctionEx<? super T, ?> value) {
        topicsWritten.add(topic);
        topics.putIfAbsent(topic, Topic.named(topic));
        var processors = new MemberProcessors(job -> {
            var binding = new Binding();
            Broker broker = Broker.of(job.hazelcastInstance());
            RecordCodec records = broker.records();
            var waits = new PipelineWaits(job.hazelcastInstance(), PipelineJob.idOf(job.jobConfig()));
            return KafkaConnectors.<T>sink(broker.producerSettings(Map.of()), item -> {
                Object name = key.apply(item);
                Object body = value.apply(item);
                return waits.briefly(() -> new ProducerRecord<>(
                        topic,
                        name instanceof byte[] bytes
                                ? bytes
                                : records.writeKey(topic, name == null ? null : name.toString()),
                        body == null ? null : records.writeValue(topic, binding.recordValue(body))));
            });
        });
        return Sinks.fromProcessor("publish to " + topic, ProcessorMetaSupplier.of(1, processors));
    }

    @Override
    public <R> ServiceFactory<?, ViewLookup<R>> view(View<R> view) {
        views.add(view.name());
        String name = view.name();
        Class<R> type = view.rowType();
        return ServiceFactories.sharedService(job -> lookup(job.hazelcastInstance(), name, type))
                .toNonCooperative();
    }

    private static <R> ViewLookup<R> lookup(HazelcastInstance member, String view, Class<R> type) {
        PipelineHost host = PipelineMembers.host(member);
        JsonReader<R> reader = new Binding().rows(type);
        return key -> Optional.ofNullable(host.find(member, view, key, reader));
    }

    @Override
    public String topic(Topic topic) {
        topics.put(topic.name(), topic);
        return topic.name();
    }

    @Override
    public String setting(String key) {
        if (!settings.containsKey(key)) {
            throw new IllegalArgumentException("Setting '%s' is required; pass --set %s=VALUE".formatted(key, key));
        }
        return setting(key, "");
    }

    @Override
    public String setting(String key, String fallback) {
        String value = settings.getOrDefault(key, fallback);
        if (settings.containsKey(key)) {
            asked.put(key, value);
        }
        return value;
    }
}
