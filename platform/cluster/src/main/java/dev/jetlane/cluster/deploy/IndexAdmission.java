package dev.jetlane.cluster.deploy;

import dev.jetlane.binding.index.RowIndex;
import dev.jetlane.cluster.control.ControlChange;
import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.deploy.Inspection.Declared;
import dev.jetlane.cluster.units.ActiveVersion;
import dev.jetlane.cluster.units.Unit;
import dev.jetlane.cluster.units.ViewIndexes;
import dev.jetlane.refusal.Refused;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds the indexes that a deploy declares, to new versions of views and to deployed ones. */
final class IndexAdmission {
    private IndexAdmission() {}

    static List<RowIndex> additions(ControlState state, Declared declared) {
        List<RowIndex> present = ViewIndexes.of(state, declared.unit());
        List<RowIndex> added = declared.indexes().stream()
                .filter(index -> !present.contains(index))
                .toList();
        if (present.size() + added.size() > RowIndex.MAX_PER_VIEW) {
            throw Refused.conflict(
                    "The %s would have more than %d indexes; deploy a new version with those that it needs",
                    declared.unit(), RowIndex.MAX_PER_VIEW);
        }
        return added;
    }

    /** Whether the jar is worth deploying for its indexes alone, or once was. */
    static boolean justifies(ControlState state, Declared declared) {
        String jar = hashOf(declared.unit());
        return !additions(state, declared).isEmpty()
                || state.get(ViewIndexes.ALL, declared.unit().key())
                        .filter(kept -> jar != null && jar.equals(kept.jar()))
                        .isPresent();
    }

    static void add(ControlState state, ControlChange change, Declared declared) {
        List<RowIndex> added = additions(state, declared);
        if (!added.isEmpty()) {
            List<RowIndex> all = Stream.concat(ViewIndexes.of(state, declared.unit()).stream(), added.stream())
                    .toList();
            change.put(ViewIndexes.ALL, declared.unit().key(), new ViewIndexes(all, hashOf(declared.unit())));
        }
    }

    /** What the deploy did to a unit's indexes, where the user may not expect it. */
    static Optional<String> note(ControlState before, ControlState after, Unit unit) {
        List<RowIndex> own = ViewIndexes.of(after, unit);
        if (before.get(Unit.ALL, unit.key()).isPresent()) {
            return Optional.of(own.subList(
                            Math.min(own.size(), ViewIndexes.of(before, unit).size()), own.size()))
                    .filter(added -> !added.isEmpty())
                    .map(added -> "It is now indexed by " + listed(added));
        }
        return ActiveVersion.unit(before, unit.name())
                .map(active -> ViewIndexes.of(before, active).stream()
                        .filter(index ->
                                own.stream().noneMatch(kept -> kept.names().equals(index.names())))
                        .toList())
                .filter(lost -> !lost.isEmpty())
                .map(lost -> "Unlike the active version, it is not indexed by " + listed(lost));
    }

    private static String listed(List<RowIndex> indexes) {
        return indexes.stream().map(RowIndex::toString).collect(Collectors.joining(" and "));
    }

    private static @Nullable String hashOf(Unit unit) {
        return unit.jar() == null ? null : unit.jar().hash();
    }
}
