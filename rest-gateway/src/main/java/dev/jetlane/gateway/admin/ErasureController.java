package dev.jetlane.gateway.admin;

import dev.jetlane.cluster.control.Control;
import dev.jetlane.cluster.erasure.ErasureProgress;
import dev.jetlane.cluster.erasure.Erasures;
import dev.jetlane.cluster.status.StatusMonitor;
import dev.jetlane.gateway.http.AuditLog;
import dev.jetlane.gateway.http.Bodies;
import dev.jetlane.state.Broker;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Erases keys. A key comes in the body and is never repeated, since paths and replies end up in logs. */
@RestController
@RequestMapping("/api/erasures/{view}")
public final class ErasureController {

    private final Erasures erasures;

    record ErasureRequest(@Nullable String key) {}

    record Erased(long erasure) {}

    ErasureController(Broker broker, Control control, StatusMonitor monitor) {
        this.erasures = new Erasures(broker, control, () -> monitor.jobs().problems());
    }

    @PostMapping
    Erased erase(@PathVariable String view, HttpServletRequest request) throws IOException {
        String key = Bodies.required(Bodies.json(request, ErasureRequest.class).key(), "The field 'key'");
        long erasure = erasures.erase(view, key);
        AuditLog.note(request, "erased a key of %s, as erasure %d".formatted(view, erasure));
        return new Erased(erasure);
    }

    @GetMapping
    ErasureProgress progress(@PathVariable String view) {
        return erasures.progress(view);
    }
}
