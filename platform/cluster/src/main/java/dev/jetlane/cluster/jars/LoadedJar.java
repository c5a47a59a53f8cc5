package dev.jetlane.cluster.jars;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.spec.DeploymentSpec;
import dev.jetlane.refusal.Refused;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;

/** A jar whose applications have been found and asked what they declare. */
public final class LoadedJar implements AutoCloseable {
    private static final String APPLICATION = Application.class.getName().replace('.', '/');

    private final JarLoader loader;
    private final Map<String, String> settings;
    private final List<String> applications;
    private final DeploymentSpec spec;

    private LoadedJar(JarLoader loader, Map<String, String> settings) {
        this.loader = loader;
        this.settings = settings;
        this.applications = findApplications(loader);
        this.spec = declare();
        Stream.concat(
                        spec.services().stream().map(service -> service.name() + " " + service.version()),
                        spec.folds().stream().map(fold -> fold.name() + " " + fold.version()))
                .reduce((some, more) -> some + ", " + more)
                .ifPresent(loader::label);
    }

    /**
     * Takes the file over and deletes it.
     *
     * @throws Refused naming what is wrong with the jar
     */
    static LoadedJar open(String name, Path file, Map<String, String> settings) throws IOException {
        var loader = new JarLoader(name, file);
        try {
            return new LoadedJar(loader, settings);
        } catch (RuntimeException e) {
            loader.close();
            throw e;
        }
    }

    public DeploymentSpec spec() {
        return spec;
    }

    public ClassLoader classLoader() {
        return loader;
    }

    /**
     * A digest of one declaration and of the code that it can reach. It is taken from a fresh declaration, since running
     * jobs may have changed the objects that theirs captured.
     */
    public String fingerprint(Function<DeploymentSpec, Object> declaration) {
        return Fingerprint.of(declaration.apply(declare()), loader, applications);
    }

    @Override
    public void close() {
        loader.close();
    }

    private DeploymentSpec declare() {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            var instances = new ArrayList<Application>();
            for (String name : applications) {
                instances.add(Class.forName(name, true, loader)
                        .asSubclass(Application.class)
                        .getConstructor()
                        .newInstance());
            }
            return Deployment.of(instances, settings);
        } catch (NoSuchMethodException e) {
            throw Refused.invalid("An application needs a public constructor with no arguments: %s", e.getMessage());
        } catch (NoClassDefFoundError e) {
            throw Refused.invalid("The jar needs a class that it does not hold: %s", e.getMessage());
        } catch (InvocationTargetException | ExceptionInInitializerError e) {
            throw refusal(Objects.requireNonNullElse(e.getCause(), e));
        } catch (Throwable e) {
            throw refusal(e);
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    /** Keeps only the text, since an application's exception would keep its class loader alive. */
    private static Refused refusal(Throwable cause) {
        return cause.getClass() == IllegalArgumentException.class
                ? Refused.invalid("%s", cause.getMessage())
                : Refused.invalid("The jar's application failed while declaring: %s", cause);
    }

    /** Reads class headers only, so that no class of a library is loaded before it is needed. */
    private static List<String> findApplications(JarLoader loader) {
        var subtypes = new HashMap<String, List<String>>();
        var concrete = new HashMap<String, Boolean>();
        loader.classNames()
                .forEach(name -> loader.bytecode(name).ifPresent(code -> {
                    try {
                        var header = new ClassReader(code);
                        Stream.concat(Stream.ofNullable(header.getSuperName()), Stream.of(header.getInterfaces()))
                                .forEach(parent -> subtypes.computeIfAbsent(parent, any -> new ArrayList<>())
                                        .add(name));
                        concrete.put(
                                name,
                                Modifier.isPublic(header.getAccess()) && !Modifier.isAbstract(header.getAccess()));
                    } catch (RuntimeException e) {
                        throw Refused.invalid("%s.class in the jar is not a readable class file: %s", name, e);
                    }
                }));
        var found = new TreeSet<String>();
        var open = new ArrayDeque<>(List.of(APPLICATION));
        while (!open.isEmpty()) {
            subtypes.getOrDefault(open.remove(), List.of()).stream()
                    .filter(found::add)
                    .forEach(open::add);
        }
        found.removeIf(name -> !concrete.getOrDefault(name, false));
        if (found.isEmpty()) {
            throw Refused.invalid("The jar has no public class that implements %s", Application.class.getName());
        }
        return found.stream().map(name -> name.replace('/', '.')).toList();
    }
}
