package dev.jetlane.views.exchange;

import dev.jetlane.engine.event.AskedCommand;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Sends commands to one version's writers, and hears their answers. Thread-safe. */
public final class CommandSender {
    /** How far a writer's clock may be ahead, in milliseconds. */
    private static final long CLOCK_SKEW = 5000;

    private final ViewExchange exchange;
    private final Map<UUID, CompletableFuture<AskedCommand.Answer>> pending = new ConcurrentHashMap<>();
    private boolean listening;

    public CommandSender(ViewExchange exchange) {
        this.exchange = exchange;
    }

    /** The listener goes with the topic, when the version is undeployed. */
    private synchronized void listen() {
        if (!listening) {
            exchange.answers()
                    .addMessageListener(message -> message.getMessageObject()
                            .forEach((request, answer) -> Optional.ofNullable(pending.get(request))
                                    .ifPresent(waiting -> waiting.complete(answer))));
            listening = true;
        }
    }

    /** Empty where no answer came in time. The command may still be decided; send it again to learn how. */
    public Optional<AskedCommand.Answer> send(AskedCommand command, Duration patience) {
        listen();
        var request = UUID.randomUUID();
        var answer = new CompletableFuture<AskedCommand.Answer>();
        pending.put(request, answer);
        try {
            exchange.toWriters()
                    .publish(new Signal.Ask(
                            request, command, System.currentTimeMillis() + patience.toMillis() + CLOCK_SKEW));
            return Optional.of(answer.get(patience.toNanos(), TimeUnit.NANOSECONDS));
        } catch (TimeoutException | ExecutionException unanswered) {
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        } finally {
            pending.remove(request);
        }
    }
}
