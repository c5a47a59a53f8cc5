package dev.jetlane.views.fold;

import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.api.spec.WindowSpec;
import dev.jetlane.binding.Binding;
import java.util.List;

/** The keys of one shard of a view or window. Times are epoch milliseconds. Use it from one thread at a time. */
public sealed interface Table<E> permits ViewTable, WindowTable {
    /** Throws {@link IllegalArgumentException}, naming the cause, for a declaration that cannot work. */
    static <E> Table<E> of(FoldSpec<E> spec, Binding binding) {
        return spec instanceof ViewSpec<E, ?> view
                ? new ViewTable<>(view, Folders.of(view, binding), binding)
                : new WindowTable<>((WindowSpec<E, ?, ?>) spec, binding);
    }

    /** Reads a record, whichever shard its key belongs to. {@link Unreadable} says why it is a dead letter. */
    Event<E> read(Input input, long now);

    /**
     * Draws these events' states into the processor's cache, and changes nothing. Folding mostly waits for memory, and
     * look-ups that follow one another closely wait side by side.
     */
    default void fetchAhead(List<Event<E>> events) {}

    /**
     * Folds an event in.
     *
     * @param careful whether to pay for a copy of the state, so that no failure needs a rewind
     * @throws Unreadable where the event is a dead letter, and has changed nothing
     * @throws Rewind only where not careful
     */
    void add(Event<E> event, boolean careful);

    /** Declares that event time has come this far, so that slices may close. A view has none. */
    void advance(long watermark);

    long watermark();

    /** Whether staging has work even if no event has come: a row to expire, or a slice to close. */
    boolean isDue(long now);

    /**
     * Takes everything since the last staging.
     *
     * @param stamp the time, made greater than every earlier stamp
     * @throws Rewind where the application's code fails on a state
     */
    Staged stage(long stamp);

    /** Goes back to the last staging. */
    void rewind();

    /** Takes a stored change, in log order. False where it is older than what is held, and so ignored. */
    boolean restore(Change change);

    /** Takes the stored watermark, after the last change. */
    void restored(long watermark);

    long rows();

    long rowBytes();
}
