package dev.jetlane.jet;

import com.hazelcast.function.FunctionEx;
import com.hazelcast.jet.pipeline.ServiceFactory;
import com.hazelcast.jet.pipeline.Sink;
import com.hazelcast.jet.pipeline.StreamSource;
import dev.jetlane.api.Decoder;
import dev.jetlane.api.Topic;
import dev.jetlane.api.View;
import dev.jetlane.api.spec.TimeRules;

/**
 * The installation, as {@link JetPipeline#build} sees it. Use it only within that call, and capture it in no function.
 * Its sources and sinks find the broker on the member, so the job holds no password.
 */
public interface PipelineContext {
    /**
     * The committed records of a topic, from its start. Values are JSON, read by the same rules as a view's events; a
     * {@code String} is the value's text, and a {@code byte[]} its bytes. A record that cannot be read is a dead letter.
     * The native timestamp is the record's.
     */
    <T> StreamSource<T> source(String topic, Class<T> type);

    /** Like {@link #source(String, Class)}, for times that are written with no zone, or as a number. */
    <T> StreamSource<T> source(String topic, Class<T> type, TimeRules times);

    /** Like {@link #source(String, Class)}, for a topic that does not carry JSON. */
    <T> StreamSource<T> source(String topic, Decoder<T> decoder);

    /**
     * Publishes each item at least once, to a topic that is created if it is missing. A {@code Map.Entry}, such as a keyed
     * window's result, is the record's key and value; any other item has no key. A string goes as UTF-8, bytes as they
     * are, and anything else as JSON.
     */
    <T> Sink<T> sink(String topic);

    /** Like {@link #sink(String)}, with each whole item as the value, under the text of its key. */
    <T> Sink<T> sink(String topic, FunctionEx<? super T, ?> key);

    /** A service for {@code mapUsingService} and its relatives. The view must be deployed, and then stays deployed. */
    <R> ServiceFactory<?, ViewLookup<R>> view(View<R> view);

    /** Has the topic created at deploy time if it is missing, and returns its name. */
    String topic(Topic topic);

    /** The value given with {@code deploy --set KEY=VALUE}; the deploy is refused without it. */
    String setting(String key);

    /** The value given with {@code deploy --set KEY=VALUE}, or the fallback. */
    String setting(String key, String fallback);
}
