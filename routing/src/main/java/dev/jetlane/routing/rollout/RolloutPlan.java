package dev.jetlane.routing.rollout;

import dev.jetlane.refusal.Refused;
import java.time.Duration;
import java.util.List;

/**
 * How a rollout is to go. The shadow stage and each step last until both {@code stepTime} and {@code minRequests} to
 * the candidate are reached.
 *
 * @param steps the candidate's share of traffic, in rising percentages
 * @param ignore fields that may change or go missing
 */
public record RolloutPlan(List<Integer> steps, int minRequests, Duration stepTime, List<String> ignore) {
    public static final RolloutPlan DEFAULT =
            new RolloutPlan(List.of(5, 25, 50, 100), 100, Duration.ofSeconds(30), List.of());

    private static final int MAX_IGNORED = 100;
    private static final int MAX_FIELD_NAME = 200;

    public RolloutPlan {
        int previous = 0;
        for (Integer step : steps) {
            check(
                    step != null && step > previous && step <= 100,
                    "Steps must be rising percentages from 1 to 100, such as 5,25,50,100; got " + steps);
            previous = step;
        }
        check(!steps.isEmpty(), "A rollout needs at least one step, such as 100");
        check(minRequests >= 1, "The least number of requests is %d; use 1 or more".formatted(minRequests));
        check(
                !stepTime.isNegative() && stepTime.toDays() < 30,
                "The step time is %s; use zero to 30 days".formatted(stepTime));
        check(ignore.size() <= MAX_IGNORED, "At most %d fields can be ignored".formatted(MAX_IGNORED));
        check(
                ignore.stream()
                        .allMatch(field -> field != null && !field.isBlank() && field.length() <= MAX_FIELD_NAME),
                "The name of an ignored field must have 1 to %d characters".formatted(MAX_FIELD_NAME));
        steps = List.copyOf(steps);
        ignore = ignore.stream().map(String::strip).toList();
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw Refused.invalid("%s", otherwise);
        }
    }
}
