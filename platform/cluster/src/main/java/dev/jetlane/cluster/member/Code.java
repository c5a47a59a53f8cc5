package dev.jetlane.cluster.member;

import static java.util.Objects.requireNonNull;

import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.api.spec.ServiceSpec;
import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.cluster.deploy.Unit;
import dev.jetlane.cluster.jars.JarCache;
import dev.jetlane.cluster.jars.LoadedJar;
import dev.jetlane.views.PlainView;
import org.jspecify.annotations.Nullable;

/** The declaration of one unit on this member. Its jar stays loaded until this is closed. */
public final class Code implements AutoCloseable {
    private final Unit unit;
    private final JarCache.@Nullable Hold hold;

    Code(Unit unit, JarCache.@Nullable Hold hold) {
        this.unit = unit;
        this.hold = hold;
    }

    public FoldSpec<?> fold() {
        Unit.Plain plain = unit.plain();
        return plain != null
                ? PlainView.of(unit.name(), unit.version(), unit.topic(), plain.key(), plain.time())
                : (FoldSpec<?>) unit.declarationIn(jar().spec());
    }

    public ViewSpec<?, ?> view() {
        return (ViewSpec<?, ?>) fold();
    }

    public ServiceSpec service() {
        return (ServiceSpec) unit.declarationIn(jar().spec());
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
