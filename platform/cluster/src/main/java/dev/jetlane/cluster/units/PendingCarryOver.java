package dev.jetlane.cluster.units;

import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.control.Section;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A copy of one version's rows to a new version that is still to be made. Neither has a job until it is.
 *
 * @param failure why it cannot be made. The old version then runs again, and the new one never does
 */
public record PendingCarryOver(
        String from, String to, @Nullable String failure) {
    /** By view. */
    public static final Section<PendingCarryOver> ALL = new Section<>("carry-overs", PendingCarryOver.class);

    public static Optional<String> failureOf(ControlState state, Unit candidate) {
        return state.get(ALL, candidate.name())
                .filter(carry -> carry.to().equals(candidate.version()))
                .map(PendingCarryOver::failure);
    }
}
