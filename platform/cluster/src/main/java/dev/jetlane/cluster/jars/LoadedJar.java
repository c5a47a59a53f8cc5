package dev.jetlane.cluster.jars;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.spec.DeploymentSpec;
import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.api.spec.ServiceSpec;
import dev.jetlane.jet.JetPipeline;
import dev.jetlane.pipelines.DeclaredPipeline;
import dev.jetlane.pipelines.JarClasses;
import dev.jetlane.refusal.Refused;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A jar whose applications and pipelines have been found and asked what they declare. */
public final class LoadedJar implements AutoCloseable {

    private final JarLoader loader;
    private final Map<String, String> settings;
    private final @Nullable String givenVersion;
    private final List<String> applications;
    private final List<String> pipelineClasses;
    private final List<DeclaredPipeline> pipelines;
    private final DeploymentSpec spec;

    private LoadedJar(JarLoader loader, Map<String, String> settings, @Nullable String givenVersion) {
        this.givenVersion = givenVersion;
        this.loader = loader;
        this.settings = settings;
        var headers = new ClassHeaders(loader);
        this.applications = headers.implementing(Application.class);
        this.pipelineClasses = headers.implementing(JetPipeline.class);
        if (applications.isEmpty() && pipelineClasses.isEmpty()) {
            throw Refused.invalid(
                    "The jar has no public class that implements %s or %s",
                    Application.class.getName(), JetPipeline.class.getName());
        }
        if (!pipelineClasses.isEmpty()) {
            loader.holdsPipelines();
        }
        this.pipelines = buildPipelines();
        this.spec = declare();
        Stream.of(
                        pipelines.stream().map(pipeline -> pipeline.name() + " " + pipeline.version()),
                        spec.services().stream().map(service -> service.name() + " " + service.version()),
                        spec.folds().stream().map(fold -> fold.name() + " " + fold.version()))
                .flatMap(labels -> labels)
                .reduce((some, more) -> some + ", " + more)
                .ifPresent(loader::label);
    }

    /**
     * Takes the file over and deletes it.
     *
     * @throws Refused naming what is wrong with the jar
     */
    static LoadedJar open(String name, Path file, Map<String, String> settings, @Nullable String givenVersion)
            throws IOException {
        var loader = new JarLoader(name, file);
        try {
            return new LoadedJar(loader, settings, givenVersion);
        } catch (RuntimeException e) {
            loader.close();
            throw e;
        }
    }

    public DeploymentSpec spec() {
        return spec;
    }

    public List<DeclaredPipeline> pipelines() {
        return pipelines;
    }

    public DeclaredPipeline pipeline(String name, String version) {
        return named(pipelines, name, version);
    }

    JarClasses classes() {
        return loader;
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

    /** Likewise of a pipeline: its class, and the settings that it reads. */
    public String fingerprint(String pipeline, String version) {
        DeclaredPipeline fresh = named(buildPipelines(), pipeline, version);
        return Fingerprint.of(List.of(fresh.code(), fresh.settings()), loader, applications);
    }

    @Override
    public void close() {
        loader.close();
    }

    private DeploymentSpec declare() {
        return runInJar(() -> {
            List<Application> instances = instances(applications, Application.class);
            // A setting that only a pipeline reads is no mistake.
            instances.add(deployment ->
                    pipelines.forEach(one -> one.settings().keySet().forEach(deployment::setting)));
            DeploymentSpec own = Deployment.of(instances, settings);
            return new DeploymentSpec(
                    own.topics(),
                    VersionOverride.ofAll(own.folds(), FoldSpec::name, givenVersion),
                    VersionOverride.ofAll(own.services(), ServiceSpec::name, givenVersion));
        });
    }

    private List<DeclaredPipeline> buildPipelines() {
        return runInJar(() -> VersionOverride.ofAll(
                instances(pipelineClasses, JetPipeline.class).stream()
                        .map(code -> DeclaredPipeline.of(code, settings))
                        .toList(),
                DeclaredPipeline::name,
                givenVersion));
    }

    private static DeclaredPipeline named(List<DeclaredPipeline> pipelines, String name, String version) {
        return pipelines.stream()
                .filter(one -> one.name().equals(name) && one.version().equals(version))
                .findFirst()
                .orElseThrow(
                        () -> Refused.invalid("The jar did not declare the pipeline %s %s this time", name, version));
    }

    private <T> List<T> instances(List<String> classNames, Class<T> type) throws ReflectiveOperationException {
        var instances = new ArrayList<T>();
        for (String name : classNames) {
            instances.add(Class.forName(name, true, loader)
                    .asSubclass(type)
                    .getConstructor()
                    .newInstance());
        }
        return instances;
    }

    private <T> T runInJar(Callable<T> work) {
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            return work.call();
        } catch (NoSuchMethodException e) {
            throw Refused.invalid(
                    "An application or pipeline needs a public constructor with no arguments: %s", e.getMessage());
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
}
