package dev.jetlane.loadtest.faults;

import com.hazelcast.jet.Job;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.core.JobStatus;
import com.hazelcast.jet.pipeline.JournalInitialPosition;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.Sources;
import com.hazelcast.map.IMap;
import com.hazelcast.map.listener.EntryAddedListener;
import dev.jetlane.loadtest.load.Pace;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;

/**
 * A plain request and response job in the same cluster, which Jet alone restarts. A request goes to it every 20 ms, and
 * the times of the answers show how long it was away.
 */
final class PlainJetJob implements AutoCloseable {
    private static final String REQUESTS = "plain_request";
    private static final String RESPONSES = "plain_response";
    private static final int PER_SECOND = 50;

    private final ClusterClient client;
    private final Job job;
    private final Pace pace;
    private final NavigableSet<Instant> answers = new ConcurrentSkipListSet<>();

    /** Returns once the job answers. */
    @SuppressWarnings("FutureReturnValueIgnored") // Only answers count.
    PlainJetJob(Stack stack) {
        client = ClusterClient.of(stack);
        var pipeline = Pipeline.create();
        pipeline.readFrom(Sources.<String, String>mapJournal(REQUESTS, JournalInitialPosition.START_FROM_CURRENT))
                .withoutTimestamps()
                .writeTo(Sinks.map(RESPONSES));
        job = client.hazelcast().getJet().newJob(pipeline, new JobConfig().setName("plain Jet job"));
        EntryAddedListener<String, String> listener = event -> answers.add(Instant.now());
        client.hazelcast().<String, String>getMap(RESPONSES).addEntryListener(listener, false);
        IMap<String, String> requests = client.hazelcast().getMap(REQUESTS);
        pace = new Pace("plain-requests", PER_SECOND, number -> requests.setAsync("" + number, "status"));
        Wait.until("the plain job to answer", () -> answers.size() > PER_SECOND / 2);
    }

    /**
     * The time from a fault until the first answer of the restarted job, which ends the longest silence. Call it once
     * the cluster has noticed the fault.
     */
    Duration restartAfter(Instant fault) {
        Wait.until("Jet to restart the plain job", () -> job.getStatus() == JobStatus.RUNNING);
        Instant running = Instant.now();
        Wait.until("the plain job to answer again", () -> answers.last().isAfter(running));
        Instant previous = fault;
        Instant resumed = fault;
        Duration longest = Duration.ZERO;
        for (Instant answer : answers.tailSet(fault)) {
            Duration silence = Duration.between(previous, answer);
            if (silence.compareTo(longest) > 0) {
                longest = silence;
                resumed = answer;
            }
            previous = answer;
        }
        return Duration.between(fault, resumed);
    }

    @Override
    public void close() {
        try (client) {
            pace.close();
            job.cancel();
            Wait.until("the plain job to end", () -> job.getStatus().isTerminal());
            client.hazelcast().getMap(REQUESTS).destroy();
            client.hazelcast().getMap(RESPONSES).destroy();
        }
    }
}
