package dev.jetlane.engine.operator;

import dev.jetlane.engine.event.Item;
import dev.jetlane.engine.stored.Entry;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What differs between kinds of fold. Any method may throw whatever the application's code throws. Thread-safe. */
public sealed interface Folder<E, S> permits StateFolder, LatestFolder, TableFolder {
    /** The state after the event, which may be the same object changed; null where the event changes nothing. */
    @Nullable
    S add(@Nullable S state, Item.Event<E> event);

    /** The row, in the form of {@link Entry#row}; null where the state shows nothing. It may spoil the state. */
    byte @Nullable [] row(S state);

    /** Throws where the state cannot be stored. */
    byte[] encode(S state);

    S decode(byte[] bytes);

    /** A way to get the state as it is now, whatever is added to it later. Throws where it cannot be stored. */
    Supplier<@Nullable S> keep(S state);

    /** Throws {@link IllegalArgumentException}, naming the field, where states could not be kept faithfully. */
    void check();

    /**
     * Makes an entry of another version's into one of this version.
     *
     * @throws Unreadable naming what does not fit
     */
    Entry carry(Folder<?, ?> from, Entry entry);
}
