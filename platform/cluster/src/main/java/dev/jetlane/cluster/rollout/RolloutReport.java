package dev.jetlane.cluster.rollout;

import dev.jetlane.routing.rollout.Difference;
import dev.jetlane.routing.rollout.Judge;
import dev.jetlane.routing.rollout.Rollout;
import dev.jetlane.routing.rollout.RolloutPlan;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * A rollout as users see it.
 *
 * @param percent the current or last step; 0 is the shadow stage
 * @param message what it is waiting for, or how it ended
 */
public record RolloutReport(
        String service,
        String stable,
        String candidate,
        Rollout.State state,
        int percent,
        String message,
        Instant startedAt,
        List<Integer> steps,
        int minRequests,
        Duration stepTime,
        List<String> ignore,
        List<Difference> differences,
        List<Event> log) {
    public record Event(Instant time, String text) {}

    static RolloutReport of(Rollout rollout, SharedEvidence.Sum seen, List<Difference> differences) {
        RolloutPlan plan = rollout.plan();
        return new RolloutReport(
                rollout.service(),
                rollout.stable(),
                rollout.candidate(),
                rollout.state(),
                rollout.percent(),
                rollout.isActive()
                        ? Judge.judge(rollout, seen.evidence(), seen.at()).reason()
                        : rollout.lastEvent(),
                Instant.ofEpochMilli(rollout.startedAt()),
                plan.steps(),
                plan.minRequests(),
                plan.stepTime(),
                plan.ignore(),
                differences,
                rollout.log().stream()
                        .map(event -> new Event(Instant.ofEpochMilli(event.at()), event.text()))
                        .toList());
    }
}
