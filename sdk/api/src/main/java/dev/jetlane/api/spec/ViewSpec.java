package dev.jetlane.api.spec;

import dev.jetlane.api.View;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One version of a view.
 *
 * @param changesTopic where each committed row is published
 */
public record ViewSpec<R>(
        View<R> view,
        String version,
        ViewBody<R> body,
        @Nullable String changesTopic) implements FoldSpec {
    public ViewSpec {
        if (body.inputs().stream().anyMatch(input -> input.topic().equals(changesTopic))) {
            throw new IllegalArgumentException("View '%s' would read its own changes from '%s'; use another topic"
                    .formatted(view.name(), changesTopic));
        }
    }

    @Override
    public String name() {
        return view.name();
    }

    @Override
    public List<EventsSpec<?>> inputs() {
        return body.inputs();
    }
}
