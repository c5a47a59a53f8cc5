package dev.jetlane.api;

import dev.jetlane.api.spec.Format;

/** The first step of a window's declaration: where its events come from. See {@link ViewSource}. */
public final class WindowSource {
    private final Deployment deployment;
    private final String name;
    private final String version;

    WindowSource(Deployment deployment, String name, String version) {
        this.deployment = deployment;
        this.name = name;
        this.version = version;
    }

    public <E> WindowBuilder<E> from(String topic, Class<E> eventType) {
        return new WindowBuilder<>(deployment, name, version, topic, new Format.Json<>(eventType));
    }

    public <E> WindowBuilder<E> from(String topic, Decoder<E> decoder) {
        return new WindowBuilder<>(deployment, name, version, topic, new Format.Bytes<>(decoder));
    }
}
