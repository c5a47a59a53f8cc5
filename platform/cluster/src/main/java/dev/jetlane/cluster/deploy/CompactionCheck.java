package dev.jetlane.cluster.deploy;

import dev.jetlane.state.Topics;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.errors.AuthorizationException;

/** A deploy changes no topic that exists, so it tells where one is not compacted as the application declares. */
final class CompactionCheck {
    private CompactionCheck() {}

    static List<String> mismatches(Topics topics, List<Inspection.WantedTopic> declared) {
        return declared.stream()
                .flatMap(topic -> mismatch(topics, topic).stream())
                .distinct()
                .toList();
    }

    private static Optional<String> mismatch(Topics topics, Inspection.WantedTopic topic) {
        try {
            if (topics.describe(topic.name()).isEmpty() || topics.isCompacted(topic.name()) == topic.compact()) {
                return Optional.empty();
            }
        } catch (AuthorizationException e) {
            return Optional.of(
                    "Topic '%s' exists, and the broker does not tell whether it is compacted".formatted(topic.name()));
        }
        String text = topic.compact()
                ? "Topic '%1$s' is declared compacted(), but it exists and is not compacted. To compact it: jetlane topics create %1$s --compact"
                : "Topic '%1$s' is not declared compacted(), but it exists and is compacted, so it keeps only the latest record of each key. To keep all: jetlane topics create %1$s --compact=false";
        return Optional.of(text.formatted(topic.name()));
    }
}
