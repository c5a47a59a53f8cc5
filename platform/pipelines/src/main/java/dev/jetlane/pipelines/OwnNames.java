package dev.jetlane.pipelines;

import dev.jetlane.state.Namespace;

/** The topics and maps that belong to Jetlane, Hazelcast or the broker, whatever is deployed. No pipeline writes them. */
public final class OwnNames {
    private OwnNames() {}

    public static boolean isTopic(String topic) {
        return Namespace.isInternal(topic) || Namespace.holdsDeadLetters(topic);
    }

    public static boolean isMap(String map) {
        return map.startsWith("jetlane.") || map.startsWith("_") || map.equals("router_config");
    }
}
