package dev.jetlane.api;

import dev.jetlane.api.spec.ViewBody;
import dev.jetlane.api.spec.ViewSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One version of a view, while it is being declared. */
final class ViewDeclaration<R> {
    final View<R> view;
    final List<List<String>> indexes = new ArrayList<>();

    @Nullable
    String changesTopic;

    private final Deployment deployment;
    private final String version;

    ViewDeclaration(Deployment deployment, View<R> view, String version) {
        this.deployment = deployment;
        this.view = view;
        this.version = version;
    }

    void end(ViewBody<R> body) {
        deployment.add(new ViewSpec<>(view, version, body, changesTopic, List.copyOf(indexes)));
    }

    /** For a declaration that has no last call. The body is asked for once all is declared, and may be null. */
    void endLater(Supplier<@Nullable ViewBody<R>> body) {
        deployment.beforeFinishing(() -> Optional.ofNullable(body.get()).ifPresent(this::end));
    }

    IllegalArgumentException mistake(String what) {
        return new IllegalArgumentException("View '%s' %s".formatted(view.name(), what));
    }
}
