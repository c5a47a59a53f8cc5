package dev.jetlane.formats;

import static java.util.Objects.requireNonNull;

import dev.jetlane.api.TryAgainLater;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.threads.Daemons;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the registry's answers. Only a key's first caller waits long: while the registry is down, the others get the last
 * value, or else a {@link TryAgainLater}, almost at once. Thread-safe.
 */
final class RegistryCache<K, V> {
    private static final int MAX_KEYS = 10_000;
    private static final long REFUSAL_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long FIRST_WAIT_NANOS =
            RegistryClient.TIMEOUT.plusSeconds(1).toNanos();
    private static final long LATER_WAIT_NANOS = Duration.ofMillis(200).toNanos();
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(Daemons.named("jetlane-registry"));

    private final Function<K, V> ask;
    private final Map<K, Slot> slots = new ConcurrentHashMap<>();

    /** @param ask throws {@link Unreadable} for a key that has no value, which is remembered for a second */
    RegistryCache(Function<K, V> ask) {
        this.ask = ask;
    }

    /** Asks again where the value is older than this. */
    V get(K key, long maxAgeNanos) {
        if (slots.size() > MAX_KEYS) {
            slots.clear();
        }
        return slots.computeIfAbsent(key, Slot::new).get(maxAgeNanos);
    }

    private record Outcome<V>(@Nullable V value, @Nullable RuntimeException failure, long at) {}

    private record Call(CountDownLatch done, long waitUntil) {}

    private final class Slot {
        private final K key;
        private volatile @Nullable Outcome<V> last;
        private @Nullable Call call;

        Slot(K key) {
            this.key = key;
        }

        V get(long maxAgeNanos) {
            Outcome<V> known = last;
            if (known == null || System.nanoTime() - known.at() > lifetime(known, maxAgeNanos)) {
                await(call());
                known = last;
            }
            if (known != null && known.value() != null) {
                return known.value();
            }
            // That a schema was unknown a while ago does not make it so now.
            if (known == null
                    || (known.failure() instanceof Unreadable && System.nanoTime() - known.at() > 2 * REFUSAL_NANOS)) {
                throw new TryAgainLater("The schema registry is slow to answer");
            }
            throw requireNonNull(known.failure());
        }

        private long lifetime(Outcome<V> known, long maxAgeNanos) {
            return known.failure() == null
                    ? maxAgeNanos
                    : known.failure() instanceof Unreadable ? REFUSAL_NANOS : LATER_WAIT_NANOS;
        }

        private synchronized Call call() {
            if (call == null || call.done().getCount() == 0) {
                var done = new CountDownLatch(1);
                call = new Call(done, System.nanoTime() + (last == null ? FIRST_WAIT_NANOS : LATER_WAIT_NANOS));
                THREADS.execute(() -> {
                    try {
                        last = outcome();
                    } finally {
                        done.countDown();
                    }
                });
            }
            return call;
        }

        private Outcome<V> outcome() {
            try {
                return new Outcome<>(ask.apply(key), null, System.nanoTime());
            } catch (RuntimeException e) {
                Outcome<V> before = last;
                return new Outcome<>(
                        before == null || e instanceof Unreadable ? null : before.value(), e, System.nanoTime());
            }
        }

        private void await(Call running) {
            try {
                var unused = running.done().await(running.waitUntil() - System.nanoTime(), TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
