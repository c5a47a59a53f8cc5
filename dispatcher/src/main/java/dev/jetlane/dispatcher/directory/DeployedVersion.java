package dev.jetlane.dispatcher.directory;

import dev.jetlane.api.View;
import dev.jetlane.api.spec.ServiceSpec;
import dev.jetlane.dispatcher.VersionId;
import java.util.List;

/** What a gateway must know about a version that Jetlane runs. */
public record DeployedVersion(VersionId id, boolean tokenRequired, boolean idempotentPost, List<String> views) {
    public static DeployedVersion of(ServiceSpec spec) {
        return new DeployedVersion(
                new VersionId(spec.name(), spec.version()),
                spec.tokenRequired(),
                spec.idempotentPost(),
                spec.reads().stream().map(View::name).distinct().toList());
    }
}
