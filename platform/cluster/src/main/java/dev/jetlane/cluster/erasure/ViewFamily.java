package dev.jetlane.cluster.erasure;

import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.units.FoldUnit;
import dev.jetlane.cluster.units.Publishers;
import dev.jetlane.cluster.units.Unit;
import dev.jetlane.cluster.units.ViewUnit;
import dev.jetlane.views.layout.PublishingRole;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that may hold something of a view's keys.
 *
 * @param versions the view's own
 * @param derived every version of the views that are built on it, each after those that it reads
 * @param roles of both
 */
record ViewFamily(List<FoldUnit> versions, List<ViewUnit> derived, Map<FoldUnit, PublishingRole> roles) {

    static ViewFamily of(ControlState state, String view) {
        List<ViewUnit> all = Unit.all(state, ViewUnit.class);
        var names = new LinkedHashSet<String>();
        // A view that is reached again, by a longer way, moves behind that way.
        for (Set<String> level = Set.of(view); !level.isEmpty(); ) {
            Set<String> sources = level;
            level = all.stream()
                    .filter(unit -> unit.reads().stream().anyMatch(sources::contains))
                    .map(Unit::name)
                    .collect(Collectors.toCollection(TreeSet::new));
            names.removeAll(level);
            names.addAll(level);
        }
        List<FoldUnit> versions = Unit.versionsOf(state, FoldUnit.class, view);
        List<ViewUnit> derived = names.stream()
                .flatMap(name -> Unit.versionsOf(state, ViewUnit.class, name).stream())
                .toList();
        var roles = new LinkedHashMap<FoldUnit, PublishingRole>();
        Stream.concat(versions.stream(), derived.stream())
                .forEach(unit -> roles.put(
                        unit, unit instanceof ViewUnit one ? Publishers.roleOf(state, one) : PublishingRole.NONE));
        return new ViewFamily(versions, derived, roles);
    }

    List<ViewUnit> readersOf(String view) {
        return derived.stream().filter(unit -> unit.reads().contains(view)).toList();
    }
}
