package dev.jetlane.cluster.erasure;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.jetlane.cluster.control.Control;
import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.units.FoldUnit;
import dev.jetlane.cluster.units.Unit;
import dev.jetlane.cluster.units.ViewUnit;
import dev.jetlane.engine.erasure.ErasureRules;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.Broker;
import dev.jetlane.views.erasure.ErasureLog;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Erases keys, from a gateway. Thread-safe; calls block. */
public final class Erasures {

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Broker broker;
    private final Control control;
    private final Supplier<Map<String, String>> problems;

    /** The problems are the supervisor's, by the names of its goals. */
    public Erasures(Broker broker, Control control, Supplier<Map<String, String>> problems) {
        this.broker = broker;
        this.control = control;
        this.problems = problems;
    }

    /**
     * Returns the erasure's number once it is applied. After a timeout it is recorded all the same, and needs no repeat.
     *
     * @throws Refused naming the cause
     */
    public long erase(String view, String key) {
        List<FoldUnit> versions = versions(control.refresh(), view);
        ErasureRules.requireKey(
                key,
                versions.stream()
                        .anyMatch(unit ->
                                unit instanceof ViewUnit one && one.flow().windowed()));
        for (FoldUnit unit : versions) {
            if (!unit.reads().isEmpty()) {
                throw Refused.conflict("%s", ErasureRules.followsSources(view, unit.reads()));
            }
        }
        long number = new ErasureLog(broker, view)
                .append(
                        key,
                        versions.stream()
                                .flatMap(unit -> unit.topics().stream())
                                .distinct()
                                .toList());
        new ErasureProgress(number, 0, 0).store(control, view);
        if (control.await(state -> ErasureProgress.of(state, view).applied() >= number, PATIENCE)
                .isEmpty()) {
            throw Refused.timedOut(
                    "Erasure %d of '%s' is recorded, and will be applied as soon as it can be. %s",
                    number,
                    view,
                    problems.get().getOrDefault(ErasureSteps.applying(view), "No member has finished it yet"));
        }
        return number;
    }

    public ErasureProgress progress(String view) {
        ControlState state = control.refresh();
        if (state.get(ErasureProgress.ALL, view).isEmpty()) {
            versions(state, view);
        }
        return ErasureProgress.of(state, view);
    }

    @CanIgnoreReturnValue
    private static List<FoldUnit> versions(ControlState state, String view) {
        List<FoldUnit> versions = Unit.versionsOf(state, FoldUnit.class, view);
        if (versions.isEmpty()) {
            throw Refused.notFound("No view or window is named '%s'", view);
        }
        return versions;
    }
}
