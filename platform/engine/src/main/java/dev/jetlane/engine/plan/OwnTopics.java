package dev.jetlane.engine.plan;

/** Names the topics through which views feed one another. */
public interface OwnTopics {
    /** Where a view's active version publishes its rows, for the views that are built on it. */
    String changesOf(String view);

    /** Where the shards of one version pass work to one another, when a join or a group has another key than its rows. */
    String loop();
}
