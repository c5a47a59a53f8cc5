package com.example.pipelines;

import static com.hazelcast.jet.Util.entry;
import static com.hazelcast.jet.aggregate.AggregateOperations.counting;
import static com.hazelcast.jet.pipeline.JournalInitialPosition.START_FROM_OLDEST;

import com.hazelcast.jet.kafka.KafkaSinks;
import com.hazelcast.jet.kafka.KafkaSources;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.Sources;
import com.hazelcast.jet.pipeline.StreamStage;
import com.hazelcast.jet.pipeline.test.TestSources;
import dev.jetlane.api.Topic;
import dev.jetlane.api.View;
import dev.jetlane.jet.JetPipeline;
import dev.jetlane.jet.PipelineContext;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Pipelines for tests, in a package that no member's allow-list names. */
public final class Samples {
    public enum Size {
        SMALL,
        LARGE
    }

    public record Sale(String product, int units) {}

    public record Shelf(String product, Size size) {}

    public record Tally(long units, Size size, Instant since) {}

    public record Stock(long units) {}

    public static final class Running implements Serializable {
        private static final long serialVersionUID = 1;
        long units;
        List<Sale> last = List.of();
    }

    public static final class TooHot extends RuntimeException {
        private static final long serialVersionUID = 1;

        TooHot(String message) {
            super(message);
        }
    }

    /** Takes its name from its class. */
    public abstract static class Named implements JetPipeline {
        @Override
        public String name() {
            return getClass().getSimpleName();
        }

        @Override
        public final Pipeline build(PipelineContext context) {
            Pipeline pipeline = Pipeline.create();
            build(pipeline, context);
            return pipeline;
        }

        abstract void build(Pipeline pipeline, PipelineContext context);

        static StreamStage<Sale> sales(Pipeline pipeline, PipelineContext context) {
            return pipeline.readFrom(context.source(context.topic(Topic.named(context.setting("topic"))), Sale.class))
                    .withoutTimestamps();
        }

        static Properties kafka(PipelineContext context) {
            var properties = new Properties();
            properties.put("bootstrap.servers", context.setting("broker"));
            properties.put("key.deserializer", StringDeserializer.class);
            properties.put("value.deserializer", StringDeserializer.class.getName());
            properties.put("key.serializer", StringSerializer.class);
            properties.put("value.serializer", StringSerializer.class.getName());
            return properties;
        }
    }

    public static final class Counting extends Named {
        @Override
        void build(Pipeline pipeline, PipelineContext context) {
            sales(pipeline, context)
                    .groupingKey(Sale::product)
                    .rollingAggregate(counting())
                    .writeTo(Sinks.map(context.setting("map")));
        }
    }

    /** A record as key, a Serializable state that holds records, and records as items and in a map. */
    public static final class Tallying extends Named {
        @Override
        void build(Pipeline pipeline, PipelineContext context) {
            sales(pipeline, context)
                    .groupingKey(sale -> new Shelf(sale.product(), Size.SMALL))
                    .mapStateful(Running::new, (running, shelf, sale) -> {
                        running.units += sale.units();
                        running.last = List.of(sale);
                        return entry(shelf.product(), new Tally(running.units, shelf.size(), Instant.EPOCH));
                    })
                    .writeTo(Sinks.map("tallies"));
        }
    }

    /** Its merge runs on Hazelcast's partition threads, and its look-up completes on another thread again. */
    public static final class Merging extends Named {
        @Override
        void build(Pipeline pipeline, PipelineContext context) {
            sales(pipeline, context)
                    .writeTo(Sinks.mapWithMerging(
                            "merged",
                            Sale::product,
                            sale -> new Stock(sale.units()),
                            (one, other) -> new Stock(one.units() + other.units())));
            pipeline.readFrom(context.source(context.topic(Topic.named("merged-questions")), Sale.class))
                    .withoutTimestamps()
                    .<String, Stock, Map.Entry<String, Long>>mapUsingIMap(
                            "merged", Sale::product, (sale, stock) -> entry(sale.product(), stock.units()))
                    .writeTo(Sinks.map("merged_answers"));
        }
    }

    public static final class Copying extends Named {
        @Override
        void build(Pipeline pipeline, PipelineContext context) {
            sales(pipeline, context).writeTo(context.sink(context.setting("to"), Sale::product));
        }
    }

    public static final class Joining extends Named {
        @Override
        void build(Pipeline pipeline, PipelineContext context) {
            sales(pipeline, context)
                    .mapUsingService(
                            context.view(View.named(context.setting("view"), Stock.class)),
                            (stocks, sale) -> entry(
                                    sale.product(), stocks.find(sale.product()).orElse(new Stock(-1))))
                    .writeTo(context.sink(context.setting("to")));
        }
    }

    public static final class KafkaCopying extends Named {
        @Override
        void build(Pipeline pipeline, PipelineContext context) {
            Properties kafka = kafka(context);
            kafka.put("auto.offset.reset", "earliest");
            String to = context.setting("to");
            pipeline.readFrom(KafkaSources.<String, String>kafka(kafka, context.setting("topic")))
                    .withoutTimestamps()
                    .writeTo(KafkaSinks.kafka(kafka, record -> new ProducerRecord<>(to, record.getValue())));
        }
    }

    /** Its consumer commits by itself, and would resume where it was. */
    public static final class KafkaCounting extends Named {
        @Override
        void build(Pipeline pipeline, PipelineContext context) {
            Properties kafka = kafka(context);
            kafka.put("group.id", "counters");
            kafka.put("auto.commit.interval.ms", "10");
            pipeline.readFrom(KafkaSources.<String, String>kafka(kafka, context.setting("topic")))
                    .withoutTimestamps()
                    .groupingKey(record -> "all")
                    .rollingAggregate(counting())
                    .writeTo(Sinks.map("kafka_counts"));
        }
    }

    public static final class KafkaWriting extends Named {
        @Override
        void build(Pipeline pipeline, PipelineContext context) {
            pipeline.readFrom(TestSources.items("one"))
                    .writeTo(KafkaSinks.kafka(kafka(context), context.setting("to"), item -> item, item -> item))
                    .setName("renamed");
        }
    }

    public static final class Batch extends Named {
        @Override
        void build(Pipeline pipeline, PipelineContext context) {
            pipeline.readFrom(TestSources.items("one"))
                    .writeTo(Sinks.map(context.setting("map"), item -> item, String::length))
                    .setName("renamed");
        }
    }

    /** Fails on a negative sale, for as long as the file named by the setting {@code mended} is missing. */
    public static final class Failing extends Named {
        @Override
        void build(Pipeline pipeline, PipelineContext context) {
            String mended = context.setting("mended");
            sales(pipeline, context)
                    .filter(sale -> {
                        if (sale.units() < 0 && !Files.exists(Path.of(mended))) {
                            throw new TooHot("no returns of " + sale.product());
                        }
                        return true;
                    })
                    .setName("check")
                    .groupingKey(Sale::product)
                    .rollingAggregate(counting())
                    .writeTo(Sinks.map("failing_counts"));
        }
    }

    /** Makes the file named by the setting {@code entered}, and then waits for ever. */
    public static final class Stuck extends Named {
        @Override
        void build(Pipeline pipeline, PipelineContext context) {
            String entered = context.setting("entered");
            pipeline.readFrom(TestSources.items("one"))
                    .map(item -> {
                        Files.createFile(Path.of(entered));
                        new CountDownLatch(1).await();
                        return item;
                    })
                    .writeTo(Sinks.noop());
        }
    }

    public static final class Answering extends Named {
        @Override
        void build(Pipeline pipeline, PipelineContext context) {
            pipeline.readFrom(Sources.<String, String>mapJournal(context.setting("from"), START_FROM_OLDEST))
                    .withoutTimestamps()
                    .map(request -> entry(request.getKey(), new Stock(Long.parseLong(request.getValue()))))
                    .writeTo(Sinks.map(context.setting("map")));
        }
    }

    private Samples() {}
}
