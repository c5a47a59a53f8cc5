package dev.jetlane.api;

import dev.jetlane.api.spec.EventsSpec;
import dev.jetlane.api.spec.Format;
import dev.jetlane.api.spec.Names;
import dev.jetlane.api.spec.TimeRules;
import dev.jetlane.api.spec.ViewBody;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The options of a view that mirrors a database table. The declaration is complete without them. */
public final class TableBuilder {
    private @Nullable ZoneId zone;

    <R> TableBuilder(ViewDeclaration<R> declaration, String topic) {
        Names.requireTopic(topic);
        declaration.endLater(() -> new ViewBody.Mirrored<>(
                new EventsSpec<>(topic, new Format.Bytes<>(value -> value), null, null, new TimeRules(zone, null)),
                declaration.view.rowType()));
    }

    /** The zone of columns that have none, where the row has an {@code Instant} for them. */
    public void timeZone(ZoneId zone) {
        this.zone = zone;
    }
}
