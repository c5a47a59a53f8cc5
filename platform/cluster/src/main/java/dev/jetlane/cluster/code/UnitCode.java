package dev.jetlane.cluster.code;

import static java.util.Objects.requireNonNull;

import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.api.spec.ServiceSpec;
import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.cluster.jars.JarCache;
import dev.jetlane.cluster.jars.LoadedJar;
import dev.jetlane.cluster.units.Unit;
import dev.jetlane.cluster.units.ViewUnit;
import dev.jetlane.pipelines.DeclaredPipeline;
import org.jspecify.annotations.Nullable;

/** The declaration of one unit on this member. Its jar stays loaded until this is closed. */
public final class UnitCode implements AutoCloseable {
    private final Unit unit;
    private final JarCache.@Nullable Hold hold;

    UnitCode(Unit unit, JarCache.@Nullable Hold hold) {
        this.unit = unit;
        this.hold = hold;
    }

    public FoldSpec fold() {
        if (unit instanceof ViewUnit view && view.input().plain() != null) {
            return view.input()
                    .plain()
                    .declaration(view.name(), view.version(), view.input().topic());
        }
        return (FoldSpec) unit.declarationIn(jar().spec());
    }

    public ViewSpec<?> view() {
        return (ViewSpec<?>) fold();
    }

    public ServiceSpec service() {
        return (ServiceSpec) unit.declarationIn(jar().spec());
    }

    public DeclaredPipeline pipeline() {
        return jar().pipeline(unit.name(), unit.version());
    }

    public LoadedJar jar() {
        return requireNonNull(hold, "A plain view has no jar").jar();
    }

    @Override
    public void close() {
        if (hold != null) {
            hold.close();
        }
    }
}
