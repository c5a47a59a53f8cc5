package dev.jetlane.routing.rollout;

/** How a request ended, as far as a rollout cares. */
public enum CallOutcome {
    /** The handler answered, perhaps with a refusal such as 404. */
    ANSWERED,
    /** The handler threw, or chose a status of 500 or more. */
    ERROR,
    /** A timeout or an overload, which need not be the version's fault. */
    UNANSWERED
}
