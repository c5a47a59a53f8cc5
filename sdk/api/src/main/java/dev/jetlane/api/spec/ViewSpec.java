package dev.jetlane.api.spec;

import dev.jetlane.api.View;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One version of a view.
 *
 * @param changesTopic where each committed row is published
 * @param indexes the fields of each
 */
public record ViewSpec<R>(
        View<R> view,
        String version,
        ViewBody<R> body,
        @Nullable String changesTopic,
        List<List<String>> indexes) implements FoldSpec {
    public ViewSpec {
        if (body.inputs().stream().anyMatch(input -> input.topic().equals(changesTopic))) {
            throw new IllegalArgumentException("View '%s' would read its own changes from '%s'; use another topic"
                    .formatted(view.name(), changesTopic));
        }
    }

    /** What decides its rows. An index does not, so one can be added to a deployed version. */
    public ViewSpec<R> withoutIndexes() {
        return new ViewSpec<>(view, version, body, changesTopic, List.of());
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
