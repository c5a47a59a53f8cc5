package dev.jetlane.cluster.erasure;

import dev.jetlane.cluster.control.Control;
import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.control.Section;

/**
 * How far the erasures of a view's name have come, by their numbers.
 *
 * @param applied up to which no version, view on it or dead letter has the keys
 * @param purged up to which none of our own topics has them
 */
public record ErasureProgress(long recorded, long applied, long purged) {

    /** By view or window. It outlives them, as their erasures do. */
    public static final Section<ErasureProgress> ALL = new Section<>("erasures", ErasureProgress.class);

    static ErasureProgress of(ControlState state, String view) {
        return state.get(ALL, view).orElse(new ErasureProgress(0, 0, 0));
    }

    /** Stores the progress, as far as it is further than what is stored. */
    void store(Control control, String view) {
        control.update((state, change) -> {
            ErasureProgress held = of(state, view);
            change.put(
                    ALL,
                    view,
                    new ErasureProgress(
                            Math.max(recorded, held.recorded),
                            Math.max(applied, held.applied),
                            Math.max(purged, held.purged)));
        });
    }
}
