package dev.jetlane.views.log;

import dev.jetlane.api.Topic;
import dev.jetlane.state.Namespace;
import dev.jetlane.state.Topics;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Set;

/** Makes the topics that a view publishes to, as they are first needed. One thread at a time. */
public final class OutputTopics {
    private static final String DELETIONS_KEPT =
            String.valueOf(Duration.ofDays(30).toMillis());

    private final Topics topics;
    private final Set<String> known = new HashSet<>();

    public OutputTopics(Topics topics) {
        this.topics = topics;
    }

    /** Rows are compacted: the latest under each key is all that a reader needs. */
    public void ensure(String topic, boolean ofRows) {
        if (known.contains(topic)) {
            return;
        }
        if (!Namespace.isInternal(topic)) {
            topics.ensureUserTopic(topic, Topic.DEFAULT_PARTITIONS, ofRows);
        } else if (ofRows) {
            var settings = new HashMap<>(Topics.COMPACTED);
            settings.put("delete.retention.ms", DELETIONS_KEPT);
            // A broker cuts a topic, as an erasure needs, only under the policy 'delete'.
            settings.putAll(Topics.KEPT);
            settings.put("cleanup.policy", "compact,delete");
            topics.ensure(topic, Topic.DEFAULT_PARTITIONS, settings);
        } else {
            topics.ensure(topic, Topic.DEFAULT_PARTITIONS, Topics.KEPT);
        }
        known.add(topic);
    }
}
