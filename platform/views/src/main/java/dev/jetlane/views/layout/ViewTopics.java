package dev.jetlane.views.layout;

import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.RecordCodec;
import dev.jetlane.engine.plan.OwnTopics;
import dev.jetlane.engine.plan.Plan;
import dev.jetlane.state.Namespace;

/** The names of the topics through which one version is fed by other views, and feeds itself. */
public record ViewTopics(Namespace namespace, ViewId id) implements OwnTopics {
    public static String changesOf(Namespace namespace, String view) {
        return namespace.ownTopic("changes." + view);
    }

    @Override
    public String changesOf(String view) {
        return changesOf(namespace, view);
    }

    @Override
    public String loop() {
        return id.topic(namespace, "loop");
    }

    /** Makes readers and writers for the declaration's classes, so keep the result. */
    public Plan<?> plan(FoldSpec spec, RecordCodec records) {
        String changes = spec instanceof ViewSpec<?> view ? view.changesTopic() : null;
        return Plan.of(spec, this, new Binding(records.withRowsIn(changes)));
    }
}
