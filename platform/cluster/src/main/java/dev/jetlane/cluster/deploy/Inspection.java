package dev.jetlane.cluster.deploy;

import dev.jetlane.cluster.units.Unit;
import java.io.Serializable;
import java.util.List;

/** What a member found in a jar. */
record Inspection(List<Declared> units, List<WantedTopic> topics) implements Serializable {
    /**
     * A unit that is not deployed yet, or the deployed one that stays in its place.
     *
     * @param sameAs the generation of the deployed unit whose content it repeats, or 0
     */
    record Declared(Unit unit, long sameAs) implements Serializable {}

    record WantedTopic(String name, int partitions, boolean compact) implements Serializable {}
}
