package dev.jetlane.cluster.jars;

import dev.jetlane.pipelines.JarClasses;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The jars that a member holds open. One stays loaded for as long as anything holds it: the member holds all that are
 * deployed, so that jobs restart while the broker is down, and each job holds its own. Thread-safe.
 */
public final class JarCache {
    private final JarStore store;
    private final Map<String, Shared> open = new ConcurrentHashMap<>();

    public JarCache(JarStore store) {
        this.store = store;
    }

    /** Loads nothing until {@link Hold#jar} is called. */
    public synchronized Hold hold(StoredJar jar) {
        Shared shared = open.computeIfAbsent(jar.topic(), any -> new Shared(jar));
        shared.holds++;
        return new Hold(shared);
    }

    public List<JarClasses> loaded() {
        return open.values().stream()
                .map(shared -> shared.loaded)
                .filter(Objects::nonNull)
                .map(LoadedJar::classes)
                .toList();
    }

    private synchronized void release(Shared shared) {
        if (--shared.holds == 0) {
            open.remove(shared.stored.topic());
            LoadedJar loaded = shared.loaded;
            if (loaded != null) {
                loaded.close();
            }
        }
    }

    /** Keeps a jar loaded until it is closed. */
    public final class Hold implements AutoCloseable {
        private final Shared shared;
        private final AtomicBoolean closed = new AtomicBoolean();

        private Hold(Shared shared) {
            this.shared = shared;
        }

        /** The first call fetches the jar from the broker and runs its declarations. */
        public LoadedJar jar() {
            return shared.load();
        }

        @Override
        public void close() {
            if (!closed.getAndSet(true)) {
                release(shared);
            }
        }
    }

    private final class Shared {
        private final StoredJar stored;
        private int holds;
        private volatile @Nullable LoadedJar loaded;

        Shared(StoredJar stored) {
            this.stored = stored;
        }

        synchronized LoadedJar load() {
            LoadedJar jar = loaded;
            if (jar == null) {
                try {
                    Path file = Files.createTempFile("jetlane", ".jar");
                    try {
                        store.fetch(stored, file);
                        jar = LoadedJar.open(stored.shortName(), file, store.settings(stored), stored.version());
                    } finally {
                        Files.deleteIfExists(file);
                    }
                } catch (IOException e) {
                    throw new UncheckedIOException(e.getMessage(), e);
                }
                loaded = jar;
            }
            return jar;
        }
    }
}
