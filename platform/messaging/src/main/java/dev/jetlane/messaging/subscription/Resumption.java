package dev.jetlane.messaging.subscription;

import java.util.Map;

/** How a stored position fits the topic as it is now. */
sealed interface Resumption {
    /**
     * It is the same log, perhaps under another id.
     *
     * @param cuts by partition that has lost its tail, the first offset that was lost
     */
    record Continues(Map<Integer, Long> cuts, Landmarks landmarks) implements Resumption {}

    /** It is a new topic of the same name, to be read from its beginning. */
    record StartsOver() implements Resumption {}

    /** It holds the old records at other offsets, so only the user can say where to go on. */
    record Undecided() implements Resumption {}
}
