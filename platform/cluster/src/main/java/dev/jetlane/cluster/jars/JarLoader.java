package dev.jetlane.cluster.jars;

import dev.jetlane.pipelines.JarClasses;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Optional;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Loads one jar's classes in preference to the member's, so that an application may bring other versions of our
 * libraries. The file is unlinked as it is opened, so not even a killed member leaves it behind; that is why this is
 * not a {@code URLClassLoader}, which opens its files again by name.
 */
final class JarLoader extends ClassLoader implements JarClasses, AutoCloseable {
    /** What passes between the platform and an application must be one class on both sides. */
    private static final List<String> SHARED =
            List.of("dev.jetlane.api.", "dev.jetlane.jet.", "com.fasterxml.jackson.annotation.");

    /** Likewise for a jar with pipelines, which may still bring the connectors that the member lacks. */
    private static final List<String> SHARED_WITH_PIPELINES = List.of("com.hazelcast.", "org.apache.kafka.");

    static {
        registerAsParallelCapable();
    }

    private volatile @Nullable String label;
    private final JarFile jar;
    private volatile boolean holdsPipelines;

    JarLoader(String name, Path file) throws IOException {
        super(name, JarLoader.class.getClassLoader());
        jar = new JarFile(file.toFile(), false, ZipFile.OPEN_READ | ZipFile.OPEN_DELETE, Runtime.version());
    }

    /** Call it before any class is loaded. */
    void holdsPipelines() {
        holdsPipelines = true;
    }

    @Override
    public @Nullable Class<?> pipelineClass(String name) {
        try {
            Class<?> type = holdsPipelines ? Class.forName(name, false, this) : null;
            return type != null && type.getClassLoader() == this ? type : null;
        } catch (ClassNotFoundException | IllegalStateException absentOrClosed) {
            return null;
        }
    }

    /** The internal names of the jar's own classes. */
    Stream<String> classNames() {
        return jar.versionedStream()
                .map(JarEntry::getName)
                .filter(name -> name.endsWith(".class") && !name.startsWith("META-INF/"))
                .map(name -> name.substring(0, name.length() - ".class".length()));
    }

    /** Empty for a class that does not come from this jar. */
    Optional<byte[]> bytecode(String internalName) {
        JarEntry entry = jar.getJarEntry(internalName + ".class");
        if (entry == null || isMembersLogging(internalName) || isShared(internalName)) {
            return Optional.empty();
        }
        try (InputStream in = jar.getInputStream(entry)) {
            return Optional.of(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean isShared(String internalName) {
        String name = internalName.replace('/', '.');
        return SHARED.stream().anyMatch(name::startsWith)
                || (holdsPipelines
                        && SHARED_WITH_PIPELINES.stream().anyMatch(name::startsWith)
                        && getParent().getResource(internalName + ".class") != null);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            try {
                return getPlatformClassLoader().loadClass(name);
            } catch (ClassNotFoundException notOfTheJdk) {
                byte[] code = bytecode(name.replace('.', '/')).orElse(null);
                return code == null ? getParent().loadClass(name) : defineClass(name, code, 0, code.length);
            }
        }
    }

    /** A bundled SLF4J API with no provider beside it would drop every line, so the member's is used in its place. */
    private boolean isMembersLogging(String internalName) {
        return internalName.startsWith("org/slf4j/")
                && jar.getEntry("META-INF/services/org.slf4j.spi.SLF4JServiceProvider") == null
                && jar.getEntry("org/slf4j/impl/StaticLoggerBinder.class") == null
                && getParent().getResource(internalName + ".class") != null;
    }

    /** What log lines call the jar. */
    String label() {
        String known = label;
        return known != null ? known : "jar " + getName();
    }

    void label(String declared) {
        label = declared;
    }

    @Override
    public @Nullable URL getResource(String name) {
        URL own = findResource(name);
        return own != null ? own : getParent().getResource(name);
    }

    /** The jar's own hides the member's, so that a library does not find the service files of our copy of it. */
    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        URL own = findResource(name);
        return own != null ? Collections.enumeration(List.of(own)) : getParent().getResources(name);
    }

    @Override
    protected @Nullable URL findResource(String name) {
        JarEntry entry = jar.getJarEntry(name);
        try {
            return entry == null ? null : new URL("jetlane", "", -1, "/" + name, new EntryHandler(entry));
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        if (holdsPipelines) {
            releaseThreads();
        }
        try {
            jar.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Jet's shared threads keep the context class loader of the last job that they ran. */
    private void releaseThreads() {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            ClassLoader context = thread.getContextClassLoader();
            if (context != null && context.getParent() == this) {
                thread.setContextClassLoader(getParent());
            }
        }
    }

    private final class EntryHandler extends URLStreamHandler {
        private final JarEntry entry;

        EntryHandler(JarEntry entry) {
            this.entry = entry;
        }

        @Override
        protected URLConnection openConnection(URL address) {
            return new URLConnection(address) {
                @Override
                public void connect() {
                    connected = true;
                }

                @Override
                public InputStream getInputStream() throws IOException {
                    return jar.getInputStream(entry);
                }
            };
        }
    }
}
