package dev.jetlane.loadtest.bench.services;

import static java.util.Objects.requireNonNull;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import com.hazelcast.map.listener.EntryAddedListener;
import com.hazelcast.query.Predicates;
import dev.jetlane.dispatcher.SafeHazelcast;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The baseline's sending end: an entry per request, and a listener whose predicate picks this client's responses. */
final class PlainDispatcher {
    private final String prefix = Long.toHexString(System.nanoTime()) + ":";
    private final AtomicLong numbers = new AtomicLong();
    private final Map<String, CompletableFuture<byte[]>> pending = new ConcurrentHashMap<>();
    private final IMap<String, String> requests;

    PlainDispatcher(List<String> members) {
        HazelcastInstance client =
                HazelcastClient.newHazelcastClient(SafeHazelcast.client(PlainMember.CLUSTER, members));
        requests = client.getMap(PlainMember.REQUESTS);
        EntryAddedListener<String, byte[]> listener =
                event -> requireNonNull(pending.remove(event.getKey())).complete(event.getValue());
        client.<String, byte[]>getMap(PlainMember.RESPONSES)
                .addEntryListener(listener, Predicates.like("__key", prefix + "%"), true);
    }

    CompletableFuture<byte[]> ask(String serial) {
        String key = prefix + numbers.incrementAndGet();
        var answer = new CompletableFuture<byte[]>();
        pending.put(key, answer);
        requests.setAsync(key, serial);
        return answer;
    }
}
