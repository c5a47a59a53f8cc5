package dev.jetlane.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.api.Application;
import dev.jetlane.api.Caller;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.View;
import dev.jetlane.api.spec.DeploymentSpec;
import dev.jetlane.api.spec.ServiceSpec;
import dev.jetlane.binding.Binding;
import dev.jetlane.binding.JsonReader;
import dev.jetlane.dispatcher.handler.Answerer;
import dev.jetlane.dispatcher.message.Call;
import dev.jetlane.dispatcher.message.Identity;
import dev.jetlane.dispatcher.message.Reply;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Runs applications' views, windows and handlers on the calling thread, with the same code as a member and a clock that
 * moves only when told to. It starts at 2026-01-01T00:00:00Z. Whatever is published is folded before the call returns.
 *
 * <pre>{@code
 * var kit = TestKit.of(new Shop());
 * kit.publish("sales", new Sale("tea", 2));
 * assertEquals(2, kit.get("/sales/tea").as(Total.class).quantity());
 * }</pre>
 */
public final class TestKit {
    private final Binding binding = new Binding();
    private final KitBackend events;

    /** By service, and by service and version. */
    private final Map<String, Answerer> answerers = new HashMap<>();

    private Identity caller = Identity.UNKNOWN;

    private TestKit(DeploymentSpec deployment) {
        events = new KitBackend(deployment.folds(), binding);
        for (ServiceSpec service : deployment.services()) {
            service.reads().forEach(view -> events.rows(view.name()));
            var answerer = new Answerer(service, events);
            answerers.put(service.name(), answerer);
            answerers.put(service.name() + " " + service.version(), answerer);
        }
    }

    public static TestKit of(Application... applications) {
        return of(Map.of(), applications);
    }

    /** The settings are those of {@code deploy --set}. */
    public static TestKit of(Map<String, String> settings, Application... applications) {
        return new TestKit(Deployment.of(List.of(applications), settings));
    }

    /** Publishes with no key: a string as UTF-8, bytes as they are, anything else as JSON. */
    public void publish(String topic, Object event) {
        publish(topic, null, event);
    }

    /** A null event is a record with no value. */
    public void publish(String topic, @Nullable String key, @Nullable Object event) {
        events.append(topic, key, event == null ? null : binding.recordValue(event));
    }

    public <R> Optional<R> row(View<R> view, String key) {
        return Optional.ofNullable(events.find(view.name(), key, binding.rows(view.rowType())));
    }

    public <R> SortedMap<String, R> rows(View<R> view) {
        JsonReader<R> reader = binding.rows(view.rowType());
        var rows = new TreeMap<String, R>();
        events.rows(view.name()).forEach((key, json) -> rows.put(key, reader.read(json)));
        return rows;
    }

    /** Everything on the topic, oldest first. */
    public List<Published> published(String topic) {
        return events.published(topic);
    }

    /** As {@code jetlane erase}: the key leaves every version of the view, the views on it, and its dead letters. */
    public void erase(View<?> view, String key) {
        erase(view.name(), key);
    }

    /** The same for a view or a window, by its name. */
    public void erase(String name, String key) {
        events.erase(name, key);
    }

    public List<DeadLetter> deadLetters() {
        return events.deadLetters();
    }

    /**
     * Calls a service as {@code /service/key?query}, percent-encoded as in a URL. The version that was declared last
     * answers, unless a {@code Jetlane-Version} header names another. Tokens are not checked.
     *
     * @param headers names and values in turn
     */
    public Answer get(String path, String... headers) {
        return call(Call.Method.GET, path, new byte[0], List.of(headers));
    }

    /** Like {@link #get}, with a body that is written as events are. */
    public Answer post(String path, Object body, String... headers) {
        return call(Call.Method.POST, path, binding.recordValue(body), List.of(headers));
    }

    /** Like {@link #post}. */
    public Answer put(String path, Object body, String... headers) {
        return call(Call.Method.PUT, path, binding.recordValue(body), List.of(headers));
    }

    /** Like {@link #get}. */
    public Answer delete(String path, String... headers) {
        return call(Call.Method.DELETE, path, new byte[0], List.of(headers));
    }

    /** Makes the calls from now on as this caller, or with null as nobody again. Returns this kit. */
    public TestKit callAs(@Nullable Caller next) {
        caller = next == null ? Identity.UNKNOWN : Identity.of(next);
        return this;
    }

    private Answer call(Call.Method method, String path, byte[] body, List<String> headers) {
        String[] pathAndQuery = path.split("\\?", 2);
        String[] serviceAndKey = pathAndQuery[0].replaceFirst("^/", "").split("/", 2);
        String key = serviceAndKey.length < 2 ? "" : URLDecoder.decode(serviceAndKey[1].replace("+", "%2B"), UTF_8);
        String query = pathAndQuery.length < 2 ? "" : pathAndQuery[1];
        String target = serviceAndKey[0];
        for (int i = 0; i + 1 < headers.size(); i += 2) {
            if (headers.get(i).equalsIgnoreCase("Jetlane-Version")) {
                target = serviceAndKey[0] + " " + headers.get(i + 1);
            }
        }
        Answerer answerer = answerers.get(target);
        if (answerer == null) {
            return new Answer(404, "There is no service '%s'".formatted(target), null);
        }
        Reply reply = answerer.answer(
                        new Call(serviceAndKey[0], method, key, query, headers, body, now().toEpochMilli(), caller))
                .join();
        return Answer.of(reply);
    }

    public Instant now() {
        return events.now();
    }

    /** Moves the clock, which fires timers, closes windows and expires rows. */
    public void advance(Duration time) {
        advanceTo(now().plus(time));
    }

    public void advanceTo(Instant time) {
        events.advanceTo(time);
    }
}
