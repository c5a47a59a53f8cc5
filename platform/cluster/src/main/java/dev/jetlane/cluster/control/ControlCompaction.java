package dev.jetlane.cluster.control;

import org.apache.kafka.common.errors.RecordTooLargeException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the control log short. Now and then a change is written as the whole state that it makes, and later the log is cut
 * before that entry. Thread-safe.
 */
final class ControlCompaction {
    static final int REVISIONS_BETWEEN = 1000;

    /** A writer learns whether it has won a race by reading its entry, so the newest ones are not cut. */
    static final int REVISIONS_KEPT = 100;

    private static final Logger LOG = LoggerFactory.getLogger(ControlCompaction.class);

    private final ControlLog log;
    private volatile Whole last = new Whole(0, 0);
    private volatile long cutBefore;
    private volatile long tooLargeAt;

    private record Whole(long revision, long offset) {}

    ControlCompaction(ControlLog log) {
        this.log = log;
    }

    /** Takes each entry that has won its revision. */
    void applied(ControlEntry entry, long offset) {
        if (entry.holdsWholeState()) {
            last = new Whole(entry.revision(), offset);
        }
    }

    /** Appends a change of this state in the form that is due, and returns its offset. */
    long append(ControlState state, ControlEntry entry) {
        Whole whole = last;
        if (state.revision() - whole.revision() >= REVISIONS_KEPT && whole.offset() > cutBefore) {
            var unused = log.cut(whole.offset()).whenComplete((done, failure) -> {
                if (failure == null) {
                    cutBefore = whole.offset();
                } else {
                    LOG.warn("Cannot cut the control log, and will try again: {}", failure.toString());
                }
            });
        }
        if (entry.revision() - Math.max(whole.revision(), tooLargeAt) >= REVISIONS_BETWEEN) {
            try {
                return log.append(state.whole(entry));
            } catch (RecordTooLargeException e) {
                tooLargeAt = entry.revision();
                LOG.warn("The control state is too large for one record, so its log grows: {}", e.getMessage());
            }
        }
        return log.append(entry);
    }
}
