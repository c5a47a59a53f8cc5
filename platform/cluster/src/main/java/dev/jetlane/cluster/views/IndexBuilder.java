package dev.jetlane.cluster.views;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.cluster.control.Control;
import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.member.Members;
import dev.jetlane.cluster.units.Unit;
import dev.jetlane.cluster.units.ViewIndexes;
import dev.jetlane.cluster.units.ViewUnit;
import dev.jetlane.internals.JsonIndexes;
import java.time.Duration;

/** Sees to it that one member's rows are in the indexes that their views declare. Thread-safe. */
public record IndexBuilder(HazelcastInstance member, Control control) {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    /** Has every member do so. Hazelcast moves an index with its rows, but not where a partition was lost or is new. */
    public static void buildEverywhere(Members members, ControlState state) {
        if (!state.all(ViewIndexes.ALL).isEmpty()) {
            long revision = state.revision();
            members.callEach("Building indexes", PATIENCE, IndexBuilder.class, builder -> builder.build(revision));
        }
    }

    private long build(long revision) {
        ControlState state = control.stateAt(revision);
        for (ViewUnit view : Unit.all(state, ViewUnit.class)) {
            ViewIndexes.of(state, view)
                    .forEach(new JsonIndexes(member, view.viewId().mapName())::build);
        }
        return state.revision();
    }
}
