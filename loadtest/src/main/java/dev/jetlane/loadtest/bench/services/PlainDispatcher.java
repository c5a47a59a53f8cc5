package dev.jetlane.loadtest.bench.services;

import static java.util.Objects.requireNonNull;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.core.EntryEvent;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import com.hazelcast.map.listener.EntryAddedListener;
import com.hazelcast.map.listener.EntryUpdatedListener;
import com.hazelcast.query.Predicates;
import dev.jetlane.internals.SafeHazelcast;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The baseline's sending end: an entry per request, and a listener whose predicate picks this client's responses. Keys
 * are used again, so that no request pays for a removal or an expiry.
 */
final class PlainDispatcher implements EntryAddedListener<String, byte[]>, EntryUpdatedListener<String, byte[]> {
    private final String prefix = Long.toHexString(System.nanoTime()) + ":";
    private final AtomicLong numbers = new AtomicLong();
    private final Map<String, CompletableFuture<byte[]>> pending = new ConcurrentHashMap<>();
    private final Queue<String> freeKeys = new ConcurrentLinkedQueue<>();
    private final IMap<String, String> requests;

    PlainDispatcher(List<String> members) {
        HazelcastInstance client =
                HazelcastClient.newHazelcastClient(SafeHazelcast.client(PlainMember.CLUSTER, members));
        requests = client.getMap(PlainMember.REQUESTS);

        client.<String, byte[]>getMap(PlainMember.RESPONSES)
                .addEntryListener(this, Predicates.like("__key", prefix + "%"), true);
    }

    CompletableFuture<byte[]> ask(String serial) {
        String key = Objects.requireNonNullElseGet(freeKeys.poll(), () -> prefix + numbers.incrementAndGet());
        var answer = new CompletableFuture<byte[]>();
        pending.put(key, answer);
        requests.setAsync(key, serial);
        return answer;
    }

    @Override
    public void entryAdded(EntryEvent<String, byte[]> event) {
        CompletableFuture<byte[]> answer = requireNonNull(pending.remove(event.getKey()));
        freeKeys.add(event.getKey());
        answer.complete(event.getValue());
    }

    @Override
    public void entryUpdated(EntryEvent<String, byte[]> event) {
        entryAdded(event);
    }
}
