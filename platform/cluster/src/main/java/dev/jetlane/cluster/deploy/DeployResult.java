package dev.jetlane.cluster.deploy;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a deploy did. It is skipped where its {@linkplain DeployOptions#once label} was known. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record DeployResult(
        @Nullable String jar,
        List<Outcome> units,
        boolean skipped,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings) {
    public DeployResult(@Nullable String jar, List<Outcome> units, boolean skipped) {
        this(jar, units, skipped, List.of());
    }

    /** The outcome is {@code deployed} or {@code unchanged}; the note says what the user may want to do next. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Outcome(
            String kind,
            String name,
            String version,
            String outcome,
            @Nullable String note) {

        Outcome noting(String first) {
            return new Outcome(kind, name, version, outcome, note == null ? first : first + ". " + note);
        }
    }
}
