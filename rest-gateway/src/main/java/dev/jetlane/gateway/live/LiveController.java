package dev.jetlane.gateway.live;

import dev.jetlane.gateway.http.Access;
import dev.jetlane.gateway.http.Needs;
import dev.jetlane.gateway.tokens.Grant;
import dev.jetlane.gateway.views.ViewController;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.context.annotation.Import;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Takes over a view's two paths from {@link ViewController} where the caller asks for an event stream. */
@RestController
@Import(LiveReads.class)
@RequestMapping(path = "/api/views/{view}", produces = "text/event-stream")
@Needs(Access.READ)
public final class LiveController {
    private final LiveReads reads;

    LiveController(LiveReads reads) {
        this.reads = reads;
    }

    @GetMapping
    void view(
            @PathVariable String view,
            @RequestParam(required = false) @Nullable String version,
            @RequestAttribute(Grant.ATTRIBUTE) Grant grant,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        reads.open(new Selection(view, version, null), grant, request, response);
    }

    @GetMapping("/{*key}")
    void row(
            @PathVariable String view,
            @RequestParam(required = false) @Nullable String version,
            @RequestAttribute(Grant.ATTRIBUTE) Grant grant,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        reads.open(new Selection(view, version, ViewController.keyOf(request)), grant, request, response);
    }
}
