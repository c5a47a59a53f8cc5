package dev.jetlane.api;

import dev.jetlane.api.spec.Format;

/** One input of a view with {@linkplain ViewSource#state a state}: a topic, and how its records give keyed events. */
public final class Events<E> extends EventsBuilder<E, Events<E>> {
    private Events(String topic, Format<E> format) {
        super(topic, topic, format);
    }

    /** See {@link ViewSource#from(String, Class)}. */
    public static <E> Events<E> from(String topic, Class<E> eventType) {
        return new Events<>(topic, new Format.Json<>(eventType));
    }

    public static <E> Events<E> from(String topic, Decoder<E> decoder) {
        return new Events<>(topic, new Format.Bytes<>(decoder));
    }

    @Override
    Events<E> self() {
        return this;
    }

    /** See {@link ViewBuilder#map}. */
    public <T> Events<T> map(Functions.Extract<E, T> change) {
        return handTo(new Events<>(topic, mapped(change)));
    }

    /** See {@link ViewBuilder#flatMap}. */
    public <T> Events<T> flatMap(Functions.Extract<E, ? extends Iterable<T>> items) {
        return handTo(new Events<>(topic, flattened(items)));
    }
}
