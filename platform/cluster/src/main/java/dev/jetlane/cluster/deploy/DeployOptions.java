package dev.jetlane.cluster.deploy;

import dev.jetlane.api.spec.Names;
import dev.jetlane.refusal.Refused;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to deploy.
 *
 * @param settings what the application reads with {@code Deployment.setting}
 * @param carryOver a new version of a view starts from the active version's rows and positions
 * @param republish a window publishes its results from the start, although an earlier deployment has
 * @param once a label: where a deploy with it has ever succeeded, nothing is done
 * @param version takes the place of those that the jar declares
 */
public record DeployOptions(
        Map<String, String> settings,
        boolean carryOver,
        boolean republish,
        @Nullable String once,
        @Nullable String version) {
    public static final DeployOptions DEFAULT = new DeployOptions(Map.of(), false, false, null, null);

    private static final int MAX_SETTINGS_CHARS = 32_000;
    private static final int MAX_LABEL = 200;

    public DeployOptions {
        settings = Map.copyOf(settings);
        if (settings.toString().length() > MAX_SETTINGS_CHARS) {
            throw Refused.tooLarge("The settings are longer than %d characters", MAX_SETTINGS_CHARS);
        }
        if (version != null) {
            Names.requireVersion("deploy --version", version);
        }
        if (once != null && once.length() > MAX_LABEL) {
            throw Refused.invalid("The label is longer than %d characters", MAX_LABEL);
        }
    }

    /** Leaves out the settings' values, which may be passwords. */
    @Override
    public String toString() {
        return "DeployOptions" + settings.keySet();
    }
}
