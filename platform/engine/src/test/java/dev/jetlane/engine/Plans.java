package dev.jetlane.engine;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.binding.Binding;
import dev.jetlane.engine.plan.OwnTopics;
import dev.jetlane.engine.plan.Plan;
import java.util.List;
import java.util.Map;

/** Makes plans for tests. */
final class Plans {
    private Plans() {}

    private record Names(String loop) implements OwnTopics {
        @Override
        public String changesOf(String view) {
            return "_" + view;
        }
    }

    static FoldSpec spec(Application application) {
        return Deployment.of(List.of(application), Map.of()).folds().get(0);
    }

    static Plan<?> of(Application application) {
        return Plan.of(spec(application), new Names("_loop"), new Binding());
    }
}
