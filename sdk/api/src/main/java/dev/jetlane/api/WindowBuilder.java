package dev.jetlane.api;

import dev.jetlane.api.spec.Format;
import dev.jetlane.api.spec.Names;
import dev.jetlane.api.spec.WindowSpec;
import java.time.Duration;

/** Declares how events are cut into time slices. Time is the record timestamp unless {@code timedBy} is called. */
public final class WindowBuilder<E> extends EventsBuilder<E, WindowBuilder<E>> {
    private final Deployment deployment;
    private final String version;
    private Duration size = Duration.ZERO;
    private Duration step = Duration.ZERO;
    private Duration lateness = Duration.ofSeconds(1);

    WindowBuilder(Deployment deployment, String name, String version, String topic, Format<E> format) {
        super(name, topic, format);
        this.deployment = deployment;
        this.version = version;
    }

    @Override
    WindowBuilder<E> self() {
        return this;
    }

    /** See {@link ViewBuilder#map}. */
    public <T> WindowBuilder<T> map(Functions.Extract<E, T> change) {
        return next(mapped(change));
    }

    /** See {@link ViewBuilder#flatMap}. */
    public <T> WindowBuilder<T> flatMap(Functions.Extract<E, ? extends Iterable<T>> items) {
        return next(flattened(items));
    }

    private <T> WindowBuilder<T> next(Format<T> format) {
        return handTo(new WindowBuilder<>(deployment, name, version, topic, format))
                .sliding(size, step)
                .allowedLateness(lateness);
    }

    public WindowBuilder<E> tumbling(Duration size) {
        return sliding(size, size);
    }

    /** Slices of the given size that start at every multiple of the step since the epoch. */
    public WindowBuilder<E> sliding(Duration size, Duration step) {
        this.size = size;
        this.step = step;
        return this;
    }

    /** How long a slice stays open after its end; one second by default. Later events correct its result. */
    public WindowBuilder<E> allowedLateness(Duration lateness) {
        this.lateness = lateness;
        return this;
    }

    /** Adds each event to a state of its key and slice. See {@link ViewBuilder#fold} for what a state may be. */
    public <S, O> Results fold(Functions.Create<S> create, Functions.Add<S, E> add, Functions.Finish<S, O> result) {
        return fold(create, (S state, E event, Arrival arrival) -> add.add(state, event), result);
    }

    public <S, O> Results fold(
            Functions.Create<S> create, Functions.AddInOrder<S, E> add, Functions.Finish<S, O> result) {
        return topic -> deployment.add(new WindowSpec<>(
                name, version, events(), size, step, lateness, create, add, result, Names.requireTopic(topic)));
    }

    /** The last step of a window's declaration. */
    public interface Results {
        /**
         * Publishes each result exactly once, under the slice's key: a string as UTF-8, bytes as they are, anything
         * else as JSON, and null not at all. Consumers must read with {@code isolation.level=read_committed}.
         */
        void to(String topic);
    }
}
