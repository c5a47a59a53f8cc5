package dev.jetlane.gateway;

import static dev.jetlane.gateway.PipelineRig.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.Job;
import com.hazelcast.jet.core.metrics.Measurement;
import com.hazelcast.jet.core.metrics.MetricNames;
import com.hazelcast.jet.core.metrics.MetricTags;
import dev.jetlane.cluster.Installation;
import dev.jetlane.dispatcher.message.Call;
import dev.jetlane.internals.SafeHazelcast;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What Management Center, or any Hazelcast client, is told of the jobs of services and subscriptions. */
@ExtendWith(LocalStack.Shared.class)
class JobCountsTest {
    private static final long REQUESTS = 1500;
    private static final long MESSAGES = 2500;

    @Test
    void itemsAreRequestsAndMessages(LocalStack stack) {
        stack.deploy(Apps.Greeter.class, Map.of("service", "metered")).ok();
        stack.publish(
                "metered-events", Collections.nCopies((int) MESSAGES, "{}").toArray(String[]::new));
        String subscription = "/api/topics/metered-events/subscriptions/all";
        stack.call("PUT", subscription, "{\"mode\":\"shared\",\"from\":\"earliest\"}")
                .ok();

        IntStream.range(0, (int) REQUESTS)
                .mapToObj(i -> stack.platform().dispatcher().send(Call.get("metered", "k" + i)))
                .toList()
                .forEach(reply -> assertThat(reply.join().status()).isEqualTo(200));
        for (long received = 0; received < MESSAGES; ) {
            received += stack.call("POST", subscription + "/receive?wait=30&max=500&consumer=c" + received, "")
                    .ok()
                    .size();
        }

        Installation installation = stack.options(null).installation();
        HazelcastInstance client = HazelcastClient.newHazelcastClient(
                SafeHazelcast.client(installation.clusterName(), installation.members()));
        try {
            Job service = client.getJet().getJob("service metered v1");
            Job messages = client.getJet().getJob("subscription metered-events.all");
            soon().untilAsserted(() -> {
                assertThat(items(service, MetricNames.EMITTED_COUNT))
                        .isEqualTo(Map.of("read metered_v1_request", REQUESTS));
                assertThat(items(service, MetricNames.RECEIVED_COUNT))
                        .isEqualTo(Map.of("answer into metered_response", REQUESTS));
                assertThat(items(messages, MetricNames.EMITTED_COUNT))
                        .isEqualTo(Map.of("deliver metered-events.all", MESSAGES));
                assertThat(items(messages, MetricNames.RECEIVED_COUNT))
                        .isEqualTo(Map.of("handed to consumers", MESSAGES));
            });
        } finally {
            client.shutdown();
            stack.call("DELETE", subscription, "");
            stack.call("DELETE", "/api/deployments/metered/v1?force=true", "");
        }
    }

    private static Map<String, Long> items(Job job, String metric) {
        return job.getMetrics().get(metric).stream()
                .filter(count -> count.value() > 0)
                .collect(Collectors.groupingBy(
                        count -> count.tag(MetricTags.VERTEX), Collectors.summingLong(Measurement::value)));
    }
}
