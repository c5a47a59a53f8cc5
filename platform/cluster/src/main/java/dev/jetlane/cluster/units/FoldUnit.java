package dev.jetlane.cluster.units;

import dev.jetlane.api.spec.DeploymentSpec;
import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.api.spec.WindowSpec;
import dev.jetlane.cluster.jars.StoredJar;
import dev.jetlane.state.Namespace;
import dev.jetlane.views.layout.ViewId;
import java.util.List;
import java.util.Optional;

/** A unit that folds events into keyed state. */
public sealed interface FoldUnit extends Unit permits ViewUnit, WindowUnit {
    /** The users' topics that it reads. */
    List<String> topics();

    /** All that it reads, with our own. */
    default List<String> inputs(Namespace namespace) {
        return topics();
    }

    default ViewId viewId() {
        return new ViewId(name(), version(), generation());
    }

    @Override
    default Optional<?> findIn(DeploymentSpec spec) {
        return spec.folds().stream()
                .filter(fold -> key().equals(Unit.key(fold.name(), fold.version())))
                .findFirst();
    }

    /** A unit that is not deployed yet. */
    static FoldUnit of(FoldSpec fold, StoredJar jar) {
        return fold instanceof WindowSpec window
                ? WindowUnit.of(window, jar)
                : ViewUnit.of((ViewSpec<?>) fold, jar, null);
    }
}
