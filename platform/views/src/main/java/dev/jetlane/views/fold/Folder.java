package dev.jetlane.views.fold;

import org.jspecify.annotations.Nullable;

/** What differs between kinds of fold. Any method may throw whatever the application's code throws. */
interface Folder<E, S> {
    /** Returns the state after the event, which may be the same object changed; null removes the key. */
    @Nullable
    S add(@Nullable S state, Event<E> event);

    /** The row as JSON, {@link Entry#NO_ROW}, or null where the state is as it was when it was decoded. */
    byte @Nullable [] row(S state);

    byte[] encode(S state);

    S decode(byte[] bytes);

    /** Whether a state may serve again after it has been staged, in place of one decoded from its bytes. */
    default boolean isWorthKeeping() {
        return true;
    }

    /** A state that later calls of {@link #add} on the original leave as it is. */
    default S copy(S state) {
        return decode(encode(state));
    }
}
