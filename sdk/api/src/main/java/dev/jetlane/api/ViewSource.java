package dev.jetlane.api;

import dev.jetlane.api.spec.Format;

/** The first step of a view's declaration: where its events come from. */
public final class ViewSource<R> {
    private final Deployment deployment;
    private final View<R> view;
    private final String version;

    ViewSource(Deployment deployment, View<R> view, String version) {
        this.deployment = deployment;
        this.view = view;
        this.version = version;
    }

    /**
     * Reads JSON objects into the event type, usually a record. Names match whatever their case, spaces and
     * underscores; unknown fields are ignored; a missing primitive field makes the record a dead letter.
     */
    public <E> ViewBuilder<E, R> from(String topic, Class<E> eventType) {
        return new ViewBuilder<>(deployment, view, version, topic, new Format.Json<>(eventType));
    }

    public <E> ViewBuilder<E, R> from(String topic, Decoder<E> decoder) {
        return new ViewBuilder<>(deployment, view, version, topic, new Format.Bytes<>(decoder));
    }
}
