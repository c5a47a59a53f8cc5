package dev.jetlane.cluster.views;

import dev.jetlane.api.spec.ViewSpec;
import dev.jetlane.cluster.code.DeployedCode;
import dev.jetlane.cluster.code.UnitCode;
import dev.jetlane.cluster.control.Control;
import dev.jetlane.cluster.units.ActiveVersion;
import dev.jetlane.cluster.units.ViewUnit;
import dev.jetlane.sql.Mappings;
import dev.jetlane.views.Views;
import dev.jetlane.views.layout.ViewId;
import dev.jetlane.views.rows.Rows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps each view's name in SQL pointing at its active version. Used on the master. */
public final class SqlMappings {
    private static final Logger LOG = LoggerFactory.getLogger(SqlMappings.class);

    private final Mappings mappings;
    private final Views engine;
    private final Control control;
    private final DeployedCode code;
    private final Map<String, List<?>> exposed = new HashMap<>();
    private Set<?> members = Set.of();

    public SqlMappings(Mappings mappings, Views engine, Control control, DeployedCode code) {
        this.mappings = mappings;
        this.engine = engine;
        this.control = control;
        this.code = code;
    }

    /** Cheap where nothing has changed. */
    public synchronized void reconcile() {
        for (ViewUnit view : ActiveVersion.units(control.state())) {
            try (UnitCode declared = code.open(view)) {
                ViewSpec<?> spec = declared.view();
                if (List.of(view).equals(exposed.get(view.name()))) {
                    continue;
                }
                // Columns that come from a sample may change with new events.
                List<?> basis = Mappings.isSampled(spec.view().rowType())
                        ? List.of(view, engine.status(view.viewId(), List.of()))
                        : List.of(view);
                if (!basis.equals(exposed.get(view.name()))) {
                    mappings.expose(
                            view.name(), view.viewId().mapName(), spec.view().rowType(), () -> sample(view));
                    exposed.put(view.name(), basis);
                }
            } catch (RuntimeException e) {
                LOG.debug("The {} is not in SQL yet", view, e);
            }
        }
    }

    private List<byte[]> sample(ViewUnit view) {
        Rows rows = engine.rows(view.viewId());
        return rows.isWhole()
                ? rows.page(null, Mappings.SAMPLE_ROWS, null).rows().stream()
                        .map(row -> row.getValue().json())
                        .toList()
                : List.of();
    }

    /** Makes sure that SQL no longer points at a version that was undeployed. */
    public synchronized void release(ViewId id) {
        String view = id.name();
        if (control.state().get(ActiveVersion.ALL, view).isEmpty()) {
            mappings.hide(view);
            exposed.remove(view);
        }
        reconcile();
        mappings.forget(id.mapName());
    }

    /** A change of members may have lost mappings, or merged older ones in, so all are made again after one. */
    public synchronized void reconcile(Set<?> presentMembers) {
        if (!presentMembers.equals(members)) {
            members = Set.copyOf(presentMembers);
            exposed.clear();
        }
        reconcile();
    }
}
