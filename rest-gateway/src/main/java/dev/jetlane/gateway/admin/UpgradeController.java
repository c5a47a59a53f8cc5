package dev.jetlane.gateway.admin;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.jetlane.cluster.Platform;
import dev.jetlane.cluster.status.Status;
import dev.jetlane.cluster.views.Active;
import dev.jetlane.cluster.views.Comparison;
import dev.jetlane.gateway.http.Bodies;
import dev.jetlane.refusal.Refused;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Watches a view's new version build, compares it, and switches to it and back. */
@RestController
@RequestMapping("/api/upgrades/{view}")
public final class UpgradeController {
    private final Platform platform;

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Versions(String active, @Nullable String previous, Map<String, Status.Fold> versions) {}

    record Switch(@Nullable String version) {}

    UpgradeController(Platform platform) {
        this.platform = platform;
    }

    @GetMapping
    Versions versions(@PathVariable String view) {
        Active active = platform.control().state().get(Active.ALL, view).orElse(null);
        Status.ViewState state = platform.status().views().get(view);
        if (active == null || state == null) {
            throw Refused.notFound("No view is named '%s'", view);
        }
        return new Versions(active.version(), active.previous(), state.versions());
    }

    @GetMapping("/compare")
    Comparison compare(@PathVariable String view, @RequestParam String version) {
        return platform.upgrades().compare(view, version);
    }

    @PostMapping("/switch")
    Versions switchTo(@PathVariable String view, HttpServletRequest request) throws IOException {
        String version = Bodies.required(Bodies.json(request, Switch.class).version(), "The field 'version'");
        platform.upgrades().switchTo(view, version);
        return versions(view);
    }

    @PostMapping("/back")
    Versions switchBack(@PathVariable String view) {
        platform.upgrades().switchBack(view);
        return versions(view);
    }
}
