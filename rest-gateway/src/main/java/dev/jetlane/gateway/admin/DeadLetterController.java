package dev.jetlane.gateway.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.jetlane.api.TryAgainLater;
import dev.jetlane.binding.RecordCodec;
import dev.jetlane.cluster.status.PipelineCatalog;
import dev.jetlane.cluster.views.ViewCatalog;
import dev.jetlane.messaging.subscription.Subscriptions;
import dev.jetlane.messaging.webhook.Webhooks;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.Broker;
import dev.jetlane.state.StoredLetter;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Lists, replays and discards the dead letters of a view, a window, a subscription or a pipeline. */
@RestController
@RequestMapping("/api/dead-letters/{name}")
public final class DeadLetterController {
    private static final int MAX_LIMIT = 1000;

    private final Subscriptions subscriptions;
    private final Webhooks webhooks;
    private final ViewCatalog views;
    private final PipelineCatalog pipelines;
    private final RecordCodec records;

    /** The value is shown as text in any case, and also in Base64 where that text is not the whole truth. */
    record Shown(
            String owner,
            String topic,
            int partition,
            long offset,
            Instant timestamp,
            @Nullable String key,
            @Nullable String value,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String valueBase64,

            String reason) {}

    DeadLetterController(
            Subscriptions subscriptions,
            Webhooks webhooks,
            ViewCatalog views,
            PipelineCatalog pipelines,
            Broker broker) {
        this.records = broker.records();
        this.webhooks = webhooks;
        this.pipelines = pipelines;
        this.subscriptions = subscriptions;
        this.views = views;
    }

    @GetMapping
    List<Shown> list(
            @PathVariable String name,
            @RequestParam(defaultValue = "100") int limit,
            @RequestParam(required = false) @Nullable String version) {
        if (limit < 1 || limit > MAX_LIMIT) {
            throw Refused.invalid("The limit is %d; use 1 to %d", limit, MAX_LIMIT);
        }
        String owner = owner(name);
        List<StoredLetter> letters = subscriptions.exists(owner)
                ? subscriptions.deadLetters(owner, limit)
                : pipelines.exists(name)
                        ? pipelines.deadLetters(name, version, limit)
                        : views.deadLetters(name, version, limit);
        return letters.stream().map(this::show).toList();
    }

    @PostMapping("/replay")
    Map<String, Long> replay(@PathVariable String name, @RequestParam(required = false) @Nullable String version) {
        if (pipelines.exists(name)) {
            throw Refused.conflict(
                    "'%s' is a pipeline, whose dead letters cannot be replayed; publish them again, or deploy a version that reads them",
                    name);
        }
        String owner = owner(name);
        return Map.of(
                "replayed", subscriptions.exists(owner) ? subscriptions.replay(owner) : views.replay(name, version));
    }

    @DeleteMapping
    Map<String, Long> discard(@PathVariable String name, @RequestParam(required = false) @Nullable String version) {
        String owner = owner(name);
        return Map.of(
                "discarded",
                subscriptions.exists(owner)
                        ? subscriptions.discard(owner)
                        : pipelines.exists(name) ? pipelines.discard(name, version) : views.discard(name, version));
    }

    /** A webhook goes by its own name, unless a view, a window or a pipeline has that. */
    private String owner(String name) {
        return views.exists(name) || pipelines.exists(name)
                ? name
                : webhooks.subscriptionOf(name).orElse(name);
    }

    private Shown show(StoredLetter letter) {
        String value = text(letter.value(), records::shownValue);
        boolean exact = value == null || Arrays.equals(value.getBytes(UTF_8), letter.value());
        return new Shown(
                letter.owner(),
                letter.topic(),
                letter.partition(),
                letter.offset(),
                Instant.ofEpochMilli(letter.timestamp()),
                text(letter.key(), records::shownKey),
                value,
                exact ? null : Base64.getEncoder().encodeToString(letter.value()),
                letter.reason());
    }

    /** The list is given while the schema registry is down too. */
    private static @Nullable String text(byte @Nullable [] bytes, UnaryOperator<byte @Nullable []> decoded) {
        try {
            return bytes == null ? null : new String(requireNonNull(decoded.apply(bytes)), UTF_8);
        } catch (TryAgainLater e) {
            return new String(requireNonNull(bytes), UTF_8);
        }
    }
}
