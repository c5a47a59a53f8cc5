package dev.jetlane.pipelines;

import static java.util.Objects.requireNonNull;

import com.hazelcast.core.DistributedObject;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.core.DAG;
import com.hazelcast.map.IMap;
import dev.jetlane.internals.JobRecords;
import dev.jetlane.state.Broker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The Jet job of one pipeline, as a member sees it. Jet restarts it from its last snapshot when the members change, and
 * suspends it when it fails, so that it keeps that snapshot for whoever resumes it. Each call blocks.
 */
public record PipelineJob(HazelcastInstance member, PipelineId id) {
    private static final Duration SNAPSHOTS = Duration.ofSeconds(1);

    static PipelineId idOf(JobConfig job) {
        return PipelineId.parse(requireNonNull(job.<String>getArgument(PipelineMembers.PIPELINE)));
    }

    /** The latest job of this very deployment, whatever has become of it. */
    public Optional<Job> find() {
        return JobRecords.unfinished(member, id.jobName())
                .or(() -> Optional.ofNullable(member.getJet().getJob(id.jobName())))
                .filter(job -> id.toString().equals(job.getConfig().getArgument(PipelineMembers.PIPELINE)));
    }

    /** Starts a job with no snapshot. No other may have its name. */
    public Job submit(DeclaredPipeline pipeline, JobConfig config) {
        if (!pipeline.shape().reads().isEmpty()) {
            Broker broker = Broker.of(member);
            var positions = new StoredPositions(broker, id);
            positions.create();
            if (pipeline.shape().rebuilds()) {
                new RebuildCheck(broker, id, positions).run(pipeline.shape());
            }
        }
        DAG dag = pipeline.dag(id);
        config.setName(id.jobName())
                .setProcessingGuarantee(ProcessingGuarantee.EXACTLY_ONCE)
                .setSnapshotIntervalMillis(SNAPSHOTS.toMillis())
                .setAutoScaling(true)
                .setSuspendOnFailure(true)
                .setArgument(PipelineMembers.PIPELINE, id.toString());
        return member.getJet().newJob(dag, config);
    }

    /** Empties structures that a job is about to fill from the start. A map keeps its listeners. */
    public void clear(Collection<String> structures) {
        named(structures).forEach(structure -> {
            if (structure instanceof IMap<?, ?> map) {
                map.clear();
            } else {
                structure.destroy();
            }
        });
    }

    /** Removes what the pipeline left in the broker, and these structures. Call it once its job has ended. */
    public void drop(Collection<String> structures, boolean lastVersion) {
        named(structures).forEach(DistributedObject::destroy);
        Broker broker = Broker.of(member);
        var topics = new ArrayList<>(List.of(id.positionsTopic(broker.namespace())));
        if (lastVersion) {
            topics.add(broker.namespace().deadLetterTopic(id.name()));
        }
        broker.topics().delete(topics);
    }

    private Stream<DistributedObject> named(Collection<String> names) {
        return member.getDistributedObjects().stream().filter(structure -> names.contains(structure.getName()));
    }
}
