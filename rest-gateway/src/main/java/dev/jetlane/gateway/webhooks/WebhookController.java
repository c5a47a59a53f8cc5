package dev.jetlane.gateway.webhooks;

import dev.jetlane.gateway.http.Bodies;
import dev.jetlane.messaging.client.Start;
import dev.jetlane.messaging.webhook.WebhookSettings;
import dev.jetlane.messaging.webhook.WebhookStatus;
import dev.jetlane.messaging.webhook.Webhooks;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Webhooks. Every call is the admin's, since a URL makes members send requests from inside their network. */
@RestController
@RequestMapping("/api/webhooks")
public final class WebhookController {
    private static final Duration DEFAULT_OVERLAP = Duration.ofDays(1);

    private final Webhooks webhooks;

    record Move(@Nullable Start to) {}

    record Rotation(@Nullable Duration overlap) {}

    WebhookController(Webhooks webhooks) {
        this.webhooks = webhooks;
    }

    @GetMapping
    List<WebhookStatus> list() {
        return webhooks.status();
    }

    @GetMapping("/{name}")
    WebhookStatus get(@PathVariable String name) {
        return webhooks.status(name);
    }

    @PutMapping("/{name}")
    ResponseEntity<Webhooks.Defined> put(@PathVariable String name, HttpServletRequest request) throws IOException {
        return withSecret(webhooks.define(name, Bodies.json(request, WebhookSettings.class)));
    }

    @PostMapping("/{name}/rotate")
    ResponseEntity<Webhooks.Defined> rotate(@PathVariable String name, HttpServletRequest request) throws IOException {
        byte[] body = Bodies.read(request, Bodies.MAX_JSON_BYTES);
        Duration overlap =
                body.length == 0 ? null : Bodies.json(body, Rotation.class).overlap();
        return withSecret(webhooks.rotate(name, Objects.requireNonNullElse(overlap, DEFAULT_OVERLAP)));
    }

    @PostMapping("/{name}/rewind")
    WebhookStatus rewind(@PathVariable String name, HttpServletRequest request) throws IOException {
        webhooks.rewind(name, Bodies.required(Bodies.json(request, Move.class).to(), "The field 'to'"));
        return get(name);
    }

    @DeleteMapping("/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void delete(@PathVariable String name) {
        webhooks.delete(name);
    }

    private static ResponseEntity<Webhooks.Defined> withSecret(Webhooks.Defined webhook) {
        return ResponseEntity.status(webhook.created() ? HttpStatus.CREATED : HttpStatus.OK)
                .cacheControl(CacheControl.noStore())
                .body(webhook);
    }
}
