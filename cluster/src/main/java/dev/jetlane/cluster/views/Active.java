package dev.jetlane.cluster.views;

import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.control.Section;
import dev.jetlane.cluster.deploy.Unit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The version of a view that serves, and the one that served before it if that is still deployed. */
public record Active(String version, @Nullable String previous) {
    /** By view. */
    public static final Section<Active> ALL = new Section<>("active-views", Active.class);

    public static Optional<Unit> unit(ControlState state, String view) {
        return state.get(ALL, view).flatMap(active -> state.get(Unit.ALL, Unit.key(view, active.version())));
    }

    public static List<Unit> units(ControlState state) {
        return state.all(ALL).keySet().stream()
                .flatMap(view -> unit(state, view).stream())
                .toList();
    }

    public static boolean is(ControlState state, Unit unit) {
        return state.get(ALL, unit.name())
                .filter(active -> active.version().equals(unit.version()))
                .isPresent();
    }
}
