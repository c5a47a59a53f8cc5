package dev.jetlane.cluster.units;

import dev.jetlane.cluster.control.ControlChange;
import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.control.Section;
import dev.jetlane.views.layout.PublishingRole;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which version of a view publishes: the active one, except while it takes over. A switch stops the old version's job, notes
 * how far that has emitted, and only then lets the new one go on from there.
 */
public final class Publishers {
    /** By view, the version that is being taken over from. Nobody publishes meanwhile. */
    public static final Section<String> HANDOVERS = new Section<>("handovers", String.class);

    /** By view. It outlives the view, so that a later deployment repeats nothing. */
    public static final Section<Takeover> TAKEOVERS = new Section<>("takeovers", Takeover.class);

    /**
     * Where the present publisher took over.
     *
     * @param emittedUpTo the earlier one's checkpoint, as JSON
     */
    public record Takeover(long revision, @Nullable String emittedUpTo) {}

    private Publishers() {}

    public static PublishingRole roleOf(ControlState state, ViewUnit unit) {
        String from = state.get(HANDOVERS, unit.name()).orElse(null);
        if (from != null || !ActiveVersion.is(state, unit)) {
            Optional<ViewUnit> leader = from == null
                    ? ActiveVersion.unit(state, unit.name())
                    : Unit.find(state, ViewUnit.class, unit.name(), from);
            return leader.filter(other -> unit.flow().handlers() && !other.equals(unit))
                    .map(other -> new PublishingRole(
                            false, null, new PublishingRole.Leader(other.viewId(), other.undecidedTopics()), "", false))
                    .orElse(PublishingRole.NONE);
        }
        boolean emits = unit.flow().handlers();
        return new PublishingRole(
                emits,
                emits ? emittedUpTo(state, unit.name()) : null,
                null,
                feedOf(state, unit),
                feedsViews(state, unit.name()));
    }

    public static @Nullable String emittedUpTo(ControlState state, String view) {
        return state.get(TAKEOVERS, view).map(Takeover::emittedUpTo).orElse(null);
    }

    /** See {@link PublishingRole#feed}. */
    private static String feedOf(ControlState state, ViewUnit unit) {
        boolean views = feedsViews(state, unit.name());
        long since = state.get(TAKEOVERS, unit.name()).map(Takeover::revision).orElse(0L);
        return views || unit.flow().changesTopic() != null ? PublishingRole.spell(since, views) : "";
    }

    private static boolean feedsViews(ControlState state, String view) {
        return Unit.all(state, ViewUnit.class).stream()
                .anyMatch(other -> other.reads().contains(view));
    }

    /** Adds a handover to a switch between versions of which either publishes anything. */
    public static void stageSwitch(ControlState state, ControlChange change, ViewUnit from, ViewUnit to) {
        boolean publishes = Stream.of(from, to)
                .anyMatch(unit -> unit.flow().handlers() || !feedOf(state, unit).isEmpty());
        if (publishes && state.get(HANDOVERS, to.name()).isEmpty()) {
            change.put(HANDOVERS, to.name(), from.version());
        }
    }
}
