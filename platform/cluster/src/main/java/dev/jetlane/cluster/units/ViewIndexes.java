package dev.jetlane.cluster.units;

import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.binding.index.RowIndex;
import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.control.Section;
import dev.jetlane.refusal.Refused;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The indexes of one version of a view. They are kept apart from its unit, so that adding one restarts nothing. They last as
 * long as the version.
 *
 * @param jar the hash of the jar that added the latest
 */
public record ViewIndexes(List<RowIndex> indexes, @Nullable String jar) {
    /** By {@link Unit#key}. */
    public static final Section<ViewIndexes> ALL = new Section<>("view-indexes", ViewIndexes.class);

    public static List<RowIndex> of(ControlState state, Unit unit) {
        return state.get(ALL, unit.key()).map(ViewIndexes::indexes).orElse(List.of());
    }

    /** Throws {@link Refused} for a field that cannot be indexed. */
    public static List<RowIndex> declaredBy(ViewSpec<?> view) {
        return RowIndex.allOf(view.name(), view.view().rowType(), view.indexes());
    }
}
