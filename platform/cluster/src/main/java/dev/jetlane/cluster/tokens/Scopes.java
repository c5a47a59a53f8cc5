package dev.jetlane.cluster.tokens;

import dev.jetlane.api.spec.Names;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.Namespace;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a named token may do. A name need not exist yet.
 *
 * @param read views, by key, in pages, live and through SQL
 * @param consume topics, directly and through their subscriptions
 * @param admin everything, as the gateway's own token may
 */
public record Scopes(Set<String> read, Set<String> publish, Set<String> consume, Set<String> call, boolean admin) {
    public static final Scopes NONE = new Scopes(Set.of(), Set.of(), Set.of(), Set.of(), false);
    public static final Scopes ADMIN = new Scopes(Set.of(), Set.of(), Set.of(), Set.of(), true);

    private static final int MAX_NAMES = 200;

    public Scopes {
        read = sorted(read);
        publish = sorted(publish);
        consume = sorted(consume);
        call = sorted(call);
    }

    /** Such as {@code read orders,stock; call shop}. */
    @Override
    public String toString() {
        return admin
                ? "admin"
                : Stream.of(
                                Map.entry("read", read),
                                Map.entry("publish", publish),
                                Map.entry("consume", consume),
                                Map.entry("call", call))
                        .filter(scope -> !scope.getValue().isEmpty())
                        .map(scope -> scope.getKey() + " " + String.join(",", scope.getValue()))
                        .collect(Collectors.joining("; "));
    }

    /** Refuses what a new token may not have. Not done on construction, so that a stored token always opens. */
    void check() {
        int names = read.size() + publish.size() + consume.size() + call.size();
        if (names == 0 && !admin) {
            throw Refused.invalid("The token could do nothing; give it read, publish, consume, call or admin");
        } else if (names > 0 && admin) {
            throw Refused.invalid("An admin token may do everything; leave out its other scopes, or admin");
        } else if (names > MAX_NAMES) {
            throw Refused.tooLarge("The scopes hold %d names; the limit is %d. Use several tokens", names, MAX_NAMES);
        }
        read.forEach(view -> Names.requireName("View", view));
        publish.forEach(Scopes::checkTopic);
        consume.forEach(Scopes::checkTopic);
        call.forEach(Names::requireService);
    }

    private static void checkTopic(String topic) {
        if (Namespace.isInternal(Names.requireTopic(topic)) || Namespace.holdsDeadLetters(topic)) {
            throw Refused.invalid("The topic '%s' is Jetlane's or the broker's own; leave it out", topic);
        }
    }

    private static Set<String> sorted(Set<String> names) {
        return Collections.unmodifiableSet(new TreeSet<>(names));
    }
}
