package dev.jetlane.jet;

import java.util.Optional;

/** The rows of a view's active version, as a stage sees them through {@link PipelineContext#view}. Thread-safe. */
public interface ViewLookup<R> {
    /**
     * The row as it is now, which may trail its topic or be newer than the event in hand. Blocks while the view is
     * restoring, so a row that exists is never reported missing.
     */
    Optional<R> find(String key);
}
