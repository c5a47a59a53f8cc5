package dev.jetlane.dispatcher;

import java.io.Serializable;

/** One version of a service, and the names that follow from it. The version is empty for a plain pipeline with no route. */
public record VersionId(String service, String version) implements Serializable {
    public String requestMap() {
        return service + (version.isEmpty() ? "" : "_" + version) + ServiceMaps.REQUEST_SUFFIX;
    }

    public String responseMap() {
        return service + ServiceMaps.RESPONSE_SUFFIX;
    }

    public String jobName() {
        return "service " + this;
    }

    @Override
    public String toString() {
        return version.isEmpty() ? service : service + " " + version;
    }
}
