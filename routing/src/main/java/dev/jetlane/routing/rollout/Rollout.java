package dev.jetlane.routing.rollout;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.jetlane.refusal.Refused;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The whole lasting state of one rollout. Each transition returns the next state. Times are epoch milliseconds.
 *
 * @param stable the version that the candidate is compared with: the heaviest in {@code earlier}
 * @param earlier the weights above zero before the rollout, which come back if it fails
 * @param percent the current or last step; 0 is the shadow stage
 * @param differences as found in the shadow stage, once that has ended. This state is kept for good, so they hold no
 *     examples
 * @param log what has happened, oldest first
 */
public record Rollout(
        String service,
        String stable,
        String candidate,
        RolloutPlan plan,
        Map<String, Double> earlier,
        long startedAt,
        State state,
        int percent,
        long stageStartedAt,
        StableBaseline baseline,
        List<Difference> differences,
        List<Event> log) {
    private static final int EVENTS_KEPT = 200;

    public enum State {
        RUNNING,
        /** Goes no further, but is still judged and may be rolled back. */
        PAUSED,
        PROMOTED,
        ROLLED_BACK,
        ABORTED;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public record Event(long at, String text) {}

    /** Begins in shadow, or throws {@link Refused} if no other version has traffic. */
    public static Rollout start(
            String service, Map<String, Double> route, String candidate, RolloutPlan plan, long now) {
        Map<String, Double> earlier = new TreeMap<>(route);
        earlier.values().removeIf(weight -> weight <= 0);
        String stable = earlier.keySet().stream()
                .filter(version -> !version.equals(candidate))
                .max(Comparator.comparing(version -> earlier.getOrDefault(version, 0.0)))
                .orElseThrow(() -> Refused.conflict("%s %s already has all the traffic", service, candidate));
        var started = new Event(now, "Started: copying GET requests from %s to %s".formatted(stable, candidate));
        return new Rollout(
                service,
                stable,
                candidate,
                plan,
                earlier,
                now,
                State.RUNNING,
                0,
                now,
                StableBaseline.NONE,
                List.of(),
                List.of(started));
    }

    @JsonIgnore
    public boolean isActive() {
        return state == State.RUNNING || state == State.PAUSED;
    }

    @JsonIgnore
    public boolean isInShadow() {
        return percent == 0;
    }

    /** Names this stage of this attempt, so that evidence from another is never counted for it. */
    public String stageId() {
        return "%s/%d/%d".formatted(service, startedAt, percent);
    }

    public String lastEvent() {
        return log.get(log.size() - 1).text();
    }

    /** The route that this state calls for. Other versions in the current route stay listed, with weight 0. */
    public Map<String, Double> weights(Set<String> listed) {
        Map<String, Double> weights = new TreeMap<>();
        listed.forEach(version -> weights.put(version, 0.0));
        if (state == State.PROMOTED || (isActive() && percent == 100)) {
            weights.put(candidate, 1.0);
        } else if (!isActive() || isInShadow()) {
            weights.putAll(earlier);
        } else {
            Map<String, Double> others = new TreeMap<>(earlier);
            others.remove(candidate);
            double total =
                    others.values().stream().mapToDouble(Double::doubleValue).sum();
            others.forEach((version, weight) -> weights.put(version, weight / total * (100 - percent)));
            weights.put(candidate, (double) percent);
        }
        return weights;
    }

    /** The state after a verdict on the current stage; this one where nothing follows from it. */
    public Rollout after(Verdict verdict, Evidence evidence, long now) {
        if (isActive() && verdict.result() == Verdict.Result.FAIL) {
            return to(
                    State.ROLLED_BACK,
                    percent,
                    evidence,
                    now,
                    "Rolled back %s: %s".formatted(stage(), verdict.reason()));
        }
        if (state != State.RUNNING || verdict.result() != Verdict.Result.PASS) {
            return this;
        }
        String passed = "Passed %s: %s".formatted(stage(), verdict.reason());
        return plan.steps().stream()
                .filter(step -> step > percent)
                .findFirst()
                .map(step -> to(State.RUNNING, step, evidence, now, passed))
                .orElseGet(() -> to(State.PROMOTED, percent, evidence, now, passed, promoted("Promoted")));
    }

    public Rollout pause(long now) {
        return requireActive() == State.PAUSED
                ? this
                : to(State.PAUSED, percent, Evidence.NONE, now, "Paused " + stage());
    }

    public Rollout resume(long now) {
        return requireActive() == State.RUNNING
                ? this
                : to(State.RUNNING, percent, Evidence.NONE, now, "Resumed " + stage());
    }

    /** Skips the remaining stages and their checks. */
    public Rollout promote(Evidence evidence, long now) {
        requireActive();
        return to(State.PROMOTED, percent, evidence, now, promoted("Promoted by hand " + stage()));
    }

    public Rollout abort(Evidence evidence, long now) {
        requireActive();
        return to(State.ABORTED, percent, evidence, now, "Aborted %s; the earlier route is back".formatted(stage()));
    }

    private State requireActive() {
        if (!isActive()) {
            throw Refused.conflict("The rollout of %s %s has already ended. %s", service, candidate, lastEvent());
        }
        return state;
    }

    /** Such as "at 25%". */
    public String stage() {
        return isInShadow() ? "in shadow" : "at " + percent + "%";
    }

    private String promoted(String how) {
        return "%s: %s has all the traffic, and %s stays deployed".formatted(how, candidate, stable);
    }

    /** @param ended the evidence of the stage that ends here, if one does */
    private Rollout to(State next, int nextPercent, Evidence ended, long now, String... events) {
        List<Event> longer = Stream.concat(log.stream(), Stream.of(events).map(text -> new Event(now, text)))
                .skip(Math.max(0, log.size() + events.length - EVENTS_KEPT))
                .toList();
        return new Rollout(
                service,
                stable,
                candidate,
                plan,
                earlier,
                startedAt,
                next,
                nextPercent,
                nextPercent == percent ? stageStartedAt : now,
                baseline.plus(ended),
                Difference.merge(
                        differences,
                        ended.differences().stream()
                                .map(Difference::withoutData)
                                .toList()),
                longer);
    }
}
