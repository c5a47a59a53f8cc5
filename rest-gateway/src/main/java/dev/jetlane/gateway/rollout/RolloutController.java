package dev.jetlane.gateway.rollout;

import static java.util.Objects.requireNonNullElse;

import dev.jetlane.cluster.rollout.RolloutReport;
import dev.jetlane.cluster.rollout.Rollouts;
import dev.jetlane.gateway.http.Bodies;
import dev.jetlane.routing.rollout.RolloutPlan;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Starts, shows and steers rollouts. */
@RestController
@RequestMapping("/api/rollouts")
public final class RolloutController {
    private final Rollouts rollouts;

    record Start(
            @Nullable String version,
            @Nullable List<Integer> steps,
            @Nullable Integer minRequests,
            @Nullable Duration stepTime,
            @Nullable List<String> ignore) {}

    RolloutController(Rollouts rollouts) {
        this.rollouts = rollouts;
    }

    @GetMapping
    Map<String, RolloutReport> all() {
        return rollouts.reports();
    }

    @GetMapping("/{service}")
    RolloutReport one(@PathVariable String service) {
        return rollouts.report(service);
    }

    @PostMapping("/{service}")
    @ResponseStatus(HttpStatus.CREATED)
    RolloutReport start(@PathVariable String service, HttpServletRequest request) throws IOException {
        Start body = Bodies.json(request, Start.class);
        var plan = new RolloutPlan(
                requireNonNullElse(body.steps(), RolloutPlan.DEFAULT.steps()),
                requireNonNullElse(body.minRequests(), RolloutPlan.DEFAULT.minRequests()),
                requireNonNullElse(body.stepTime(), RolloutPlan.DEFAULT.stepTime()),
                requireNonNullElse(body.ignore(), RolloutPlan.DEFAULT.ignore()));
        return rollouts.start(service, Bodies.required(body.version(), "The field 'version'"), plan);
    }

    @PostMapping("/{service}/pause")
    RolloutReport pause(@PathVariable String service) {
        return rollouts.pause(service);
    }

    @PostMapping("/{service}/resume")
    RolloutReport resume(@PathVariable String service) {
        return rollouts.resume(service);
    }

    @PostMapping("/{service}/promote")
    RolloutReport promote(@PathVariable String service) {
        return rollouts.promote(service);
    }

    @PostMapping("/{service}/abort")
    RolloutReport abort(@PathVariable String service) {
        return rollouts.abort(service);
    }
}
