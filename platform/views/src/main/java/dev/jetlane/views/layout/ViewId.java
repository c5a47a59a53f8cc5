package dev.jetlane.views.layout;

import dev.jetlane.state.Namespace;
import java.io.Serializable;

/**
 * One deployed version of a view or window.
 *
 * @param generation tells apart deployments that reuse a name and version, so that none finds another's state
 */
public record ViewId(String name, String version, long generation) implements Serializable {
    public String mapName() {
        return version.equals("v1") ? name : name + "." + version;
    }

    /** One of this version's own topics. */
    public String topic(Namespace namespace, String purpose) {
        return namespace.ownTopic("view." + this + "." + purpose);
    }

    public String logTopic(Namespace namespace) {
        return topic(namespace, "log");
    }

    public String group(Namespace namespace) {
        return namespace.clientId("view." + name + "." + version);
    }

    @Override
    public String toString() {
        return name + "." + version + "." + generation;
    }
}
