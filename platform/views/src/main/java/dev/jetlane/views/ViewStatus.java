package dev.jetlane.views;

/**
 * A view's figures, as of its last commits.
 *
 * @param bytes the size of its rows as JSON
 * @param lag records that it has not folded yet; -1 where the broker does not answer
 * @param deadLetters those that have not been replayed
 * @param missed records that retention removed before the view had read them
 * @param outlivedTopic whether it holds events of a topic that has since been deleted
 */
public record ViewStatus(
        boolean restored,
        long rows,
        long bytes,
        long lag,
        long deadLetters,
        long missed,
        long events,
        boolean outlivedTopic) {}
