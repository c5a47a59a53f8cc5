package dev.jetlane.gateway.health;

import dev.jetlane.cluster.status.Readiness;
import dev.jetlane.cluster.status.StatusMonitor;
import java.util.List;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Liveness says that the process answers; readiness, that the broker, the views and the routed versions do too. */
@RestController
@RequestMapping("/actuator/health")
public final class HealthController {
    private final StatusMonitor monitor;

    record Health(String status, List<String> waitingFor) {}

    HealthController(StatusMonitor monitor) {
        this.monitor = monitor;
    }

    @GetMapping("/liveness")
    Health liveness() {
        return new Health("UP", List.of());
    }

    @GetMapping({"", "/readiness"})
    ResponseEntity<Health> readiness() {
        Readiness readiness = monitor.readiness();
        return ResponseEntity.status(readiness.ready() ? 200 : 503)
                .body(new Health(readiness.ready() ? "UP" : "DOWN", readiness.waitingFor()));
    }
}
