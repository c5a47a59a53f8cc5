package dev.jetlane.cluster.deploy;

import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.binding.index.RowIndex;
import dev.jetlane.cluster.units.Unit;
import dev.jetlane.cluster.units.ViewIndexes;
import java.io.Serializable;
import java.util.Comparator;
import java.util.List;

/** What a member found in a jar. */
record Inspection(List<Declared> units, List<WantedTopic> topics) implements Serializable {
    /**
     * A unit that is not deployed yet, or the deployed one that stays in its place.
     *
     * @param sameAs the generation of the deployed unit whose content it repeats, or 0
     */
    record Declared(Unit unit, long sameAs, List<RowIndex> indexes) implements Serializable {
        Declared(Unit unit, long sameAs) {
            this(unit, sameAs, List.of());
        }

        /** With the indexes of its declaration, which a deploy may have given another version. */
        Declared indexedAsIn(List<? extends FoldSpec> folds) {
            return folds.stream()
                    .filter(fold -> fold.name().equals(unit.name()))
                    .max(Comparator.comparing(fold -> fold.version().equals(unit.version())))
                    .map(fold -> fold instanceof ViewSpec<?> view
                            ? new Declared(unit, sameAs, ViewIndexes.declaredBy(view))
                            : this)
                    .orElse(this);
        }
    }

    record WantedTopic(String name, int partitions, boolean compact) implements Serializable {}
}
