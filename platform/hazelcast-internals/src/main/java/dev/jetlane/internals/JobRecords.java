package dev.jetlane.internals;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.impl.JobExecutionRecord;
import com.hazelcast.jet.impl.JobRepository;
import java.util.Optional;

/** What Jet records of a job and does not show. */
public final class JobRecords {
    private JobRecords() {}

    /** The job of this name that has not ended. A new master finds none by name until it has scanned these. Blocks. */
    public static Optional<Job> unfinished(HazelcastInstance member, String name) {
        return new JobRepository(member)
                .getJobRecords().stream()
                        .filter(record -> name.equals(record.getConfig().getName()))
                        .findFirst()
                        .map(record -> member.getJet().getJob(record.getJobId()));
    }

    /** Whether the job has completed a snapshot. Unlike its status, that proves that every processor has started. Blocks. */
    public static boolean hasSnapshot(HazelcastInstance member, Job job) {
        JobExecutionRecord record = new JobRepository(member).getJobExecutionRecord(job.getId());
        return record != null && record.snapshotId() >= 0;
    }

    /** Whether a job's failure says that its snapshot was lost with the members that held it. */
    public static boolean isSnapshotLost(String failure) {
        return failure.contains("com.hazelcast.jet.impl.SnapshotValidator.");
    }
}
