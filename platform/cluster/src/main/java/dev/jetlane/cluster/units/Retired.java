package dev.jetlane.cluster.units;

import dev.jetlane.cluster.control.Section;

/**
 * A unit that was undeployed at some revision, and whose job, maps and topics have yet to be removed. Until they are,
 * its name and version cannot be deployed again.
 */
public record Retired(Unit unit, long revision) {
    /** By {@link Unit#key}. */
    public static final Section<Retired> ALL = new Section<>("retired", Retired.class);
}
