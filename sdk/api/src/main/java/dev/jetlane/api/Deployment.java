package dev.jetlane.api;

import dev.jetlane.api.spec.DeploymentSpec;
import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.api.spec.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Collects what an {@link Application} declares. Not thread-safe; use it only within {@code declare}. */
public final class Deployment {
    static final String FIRST_VERSION = "v1";

    private final Map<String, String> settings;
    private final Set<String> askedSettings = new TreeSet<>();
    private final List<Topic> topics = new ArrayList<>();
    private final List<FoldSpec> folds = new ArrayList<>();
    private final List<ServiceBuilder> services = new ArrayList<>();
    private final Set<String> begun = new HashSet<>();
    private final Set<String> unfinished = new TreeSet<>();

    private final List<Runnable> lastSteps = new ArrayList<>();

    private Deployment(Map<String, String> settings) {
        this.settings = Map.copyOf(settings);
    }

    /**
     * Runs the applications' declarations. The platform and the test kit call this; an application does not.
     *
     * @throws IllegalArgumentException naming the cause, for a declaration that is unfinished or repeated, and for a
     *     setting that is missing or that nothing reads
     */
    public static DeploymentSpec of(List<? extends Application> applications, Map<String, String> settings) {
        var deployment = new Deployment(settings);
        applications.forEach(application -> application.declare(deployment));
        return deployment.finish();
    }

    /** Declares version {@code v1} of a view. */
    public <R> ViewSource<R> view(View<R> view) {
        return view(view, FIRST_VERSION);
    }

    /** Declares a version of a view. A new version is rebuilt from the topic, beside the one that is serving. */
    public <R> ViewSource<R> view(View<R> view, String version) {
        unfinished.add(begin(view.name(), version));
        return new ViewSource<>(this, view, version);
    }

    /** Declares version {@code v1} of a window. */
    public WindowSource window(String name) {
        return window(name, FIRST_VERSION);
    }

    public WindowSource window(String name, String version) {
        unfinished.add(begin(Names.requireName("Window", name), version));
        return new WindowSource(this, name, version);
    }

    public ServiceBuilder service(String name, String version) {
        begin(Names.requireService(name), version);
        var service = new ServiceBuilder(name, version);
        services.add(service);
        return service;
    }

    /** Has the topic created at deploy time if it is missing, and returns its name. */
    public String topic(Topic topic) {
        topics.add(topic);
        return topic.name();
    }

    /** The value given with {@code deploy --set KEY=VALUE}, or the fallback. */
    public String setting(String key, String fallback) {
        askedSettings.add(key);
        return settings.getOrDefault(key, fallback);
    }

    /** The value given with {@code deploy --set KEY=VALUE}; the deploy is refused without it. */
    public String setting(String key) {
        if (!settings.containsKey(key)) {
            throw new IllegalArgumentException("Setting '%s' is required; pass --set %s=VALUE".formatted(key, key));
        }
        return setting(key, "");
    }

    void add(FoldSpec fold) {
        addAs(fold.name(), fold);
    }

    /** Finishes the declaration that was begun under this name, which need not be the fold's own. */
    void addAs(String name, FoldSpec fold) {
        if (!unfinished.remove(name + " " + fold.version())) {
            throw new IllegalArgumentException("'%s %s' is finished twice".formatted(name, fold.version()));
        }
        if (!name.equals(fold.name())) {
            begin(fold.name(), fold.version());
        }
        folds.add(fold);
    }

    void beforeFinishing(Runnable step) {
        lastSteps.add(step);
    }

    private String begin(String name, String version) {
        String id = name + " " + Names.requireVersion(name, version);
        if (!begun.add(id)) {
            throw new IllegalArgumentException(
                    "'%s' is declared twice; give each view, window and service its own name".formatted(id));
        }
        return id;
    }

    private DeploymentSpec finish() {
        lastSteps.forEach(Runnable::run);
        if (!unfinished.isEmpty()) {
            throw new IllegalArgumentException(
                    "%s is unfinished; end a view with latest, reduce or fold, a view on a view with map, join or total, and a window with to or into"
                            .formatted(unfinished));
        }
        for (String key : settings.keySet()) {
            if (!askedSettings.contains(key)) {
                throw new IllegalArgumentException(
                        "Nothing reads the setting '%s'; this application reads %s".formatted(key, askedSettings));
            }
        }
        return new DeploymentSpec(
                List.copyOf(topics),
                List.copyOf(folds),
                services.stream().map(service -> service.build(folds)).toList());
    }
}
