package dev.jetlane.overheating;

import static com.hazelcast.jet.Util.entry;
import static com.hazelcast.jet.aggregate.AggregateOperations.averagingDouble;
import static com.hazelcast.jet.aggregate.AggregateOperations.counting;
import static com.hazelcast.jet.pipeline.WindowDefinition.tumbling;
import static java.util.Objects.requireNonNull;

import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.StreamStage;
import dev.jetlane.api.View;
import dev.jetlane.jet.JetPipeline;
import dev.jetlane.jet.PipelineContext;
import java.time.Duration;
import java.time.Instant;

/**
 * Finds each ten seconds in which a machine's bit passed its warning temperature. It publishes every such spell, and keeps
 * the latest of each machine in a map.
 */
public final class Overheating implements JetPipeline {
    private static final Duration SPELL = Duration.ofSeconds(10);
    private static final Duration DISORDER = Duration.ofSeconds(2);
    private static final View<Limits> PROFILES = View.named("machine_profiles", Limits.class);

    public record Measurement(String serialNum, Instant eventTime, double bitTemp) {}

    public record Limits(double warningTemp) {}

    /** The readings of one machine in ten seconds, and how many of them were over its limit. */
    public record HotSpell(String serialNum, Instant start, double averageBitTemp, long hotReadings) {}

    @Override
    public String name() {
        return "overheating";
    }

    @Override
    public Pipeline build(PipelineContext context) {
        double share = Double.parseDouble(context.setting("share-of-warning", "1"));
        // In order, so that the map is left with each machine's last spell.
        Pipeline pipeline = Pipeline.create().setPreserveOrder(true);
        StreamStage<Measurement> readings = pipeline.readFrom(
                        context.source(context.setting("events-topic", "machine_events"), Measurement.class))
                .withTimestamps(reading -> reading.eventTime().toEpochMilli(), DISORDER.toMillis());

        StreamStage<Measurement> hot = readings.filterUsingService(
                        context.view(PROFILES),
                        (profiles, reading) -> profiles.find(reading.serialNum())
                                .filter(limits -> reading.bitTemp() > share * limits.warningTemp())
                                .isPresent())
                .setName("keep hot readings");

        StreamStage<HotSpell> spells = readings.groupingKey(Measurement::serialNum)
                .window(tumbling(SPELL.toMillis()))
                .aggregate2(averagingDouble(Measurement::bitTemp), hot.groupingKey(Measurement::serialNum), counting())
                .setName("join all and hot readings")
                .map(window -> new HotSpell(
                        window.key(),
                        Instant.ofEpochMilli(window.start()),
                        requireNonNull(window.result().f0()),
                        requireNonNull(window.result().f1())))
                .filter(spell -> spell.hotReadings() > 0);

        spells.writeTo(context.sink("hot_spells", HotSpell::serialNum));
        spells.map(spell -> entry(spell.serialNum(), spell)).writeTo(Sinks.map("latest_hot_spell"));
        return pipeline;
    }
}
