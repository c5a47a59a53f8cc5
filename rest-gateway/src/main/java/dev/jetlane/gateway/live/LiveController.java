package dev.jetlane.gateway.live;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.cluster.views.ViewCatalog;
import dev.jetlane.gateway.http.Access;
import dev.jetlane.gateway.http.Needs;
import dev.jetlane.gateway.views.ViewController;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Takes over a view's two paths from {@link ViewController} where the caller asks for an event stream. */
@RestController
@RequestMapping(path = "/api/views/{view}", produces = "text/event-stream")
@Needs(Access.DATA)
public final class LiveController implements ApplicationListener<ContextClosedEvent> {
    private final LiveReads reads;

    LiveController(HazelcastInstance hazelcast, ViewCatalog views) {
        this.reads = new LiveReads(hazelcast, views);
    }

    @GetMapping
    void view(
            @PathVariable String view,
            @RequestParam(required = false) @Nullable String version,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        reads.open(new Selection(view, version, null), request, response);
    }

    @GetMapping("/{*key}")
    void row(
            @PathVariable String view,
            @RequestParam(required = false) @Nullable String version,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        reads.open(new Selection(view, version, ViewController.keyOf(request)), request, response);
    }

    /** A graceful stop waits for requests in flight, and a stream would never end. */
    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        reads.close();
    }
}
