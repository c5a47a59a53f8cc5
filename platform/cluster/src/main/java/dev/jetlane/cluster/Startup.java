package dev.jetlane.cluster;

import dev.jetlane.cluster.control.Control;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.Broker;
import dev.jetlane.state.BrokerUnavailable;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RetriableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets processes start in any order: each waits for what it needs, and says what that is. */
final class Startup {
    private static final Logger LOG = LoggerFactory.getLogger(Startup.class);
    private static final Duration QUIET = Duration.ofSeconds(4);
    private static final Duration REMINDER = Duration.ofSeconds(15);

    private Startup() {}

    static Control openControl(Broker broker) {
        return await("the broker at " + broker.address(), () -> {
            try {
                return Optional.of(Control.open(broker));
            } catch (BrokerUnavailable | RetriableException notYet) {
                return Optional.empty();
            } catch (AuthenticationException | AuthorizationException e) {
                throw Refused.invalid("The broker at %s refuses this client: %s", broker.address(), e.getMessage());
            }
        });
    }

    /** Kafka's clients cannot be made before the broker's name resolves, which in a container may take a while. */
    static Broker broker(Installation installation) {
        return await("the name in " + installation.kafka().get("bootstrap.servers") + " to resolve", () -> {
            try {
                return Optional.of(new Broker(installation.kafka(), installation.namespace(), installation.secret()));
            } catch (KafkaException e) {
                if (e.getCause() instanceof ConfigException cause
                        && String.valueOf(cause.getMessage()).startsWith("No resolvable bootstrap urls")) {
                    Waiting.pause(Duration.ofSeconds(1));
                    return Optional.empty();
                }
                throw e;
            }
        });
    }

    static <T> T await(String what, Supplier<Optional<T>> attempt) {
        long remindAt = System.nanoTime() + QUIET.toNanos();
        while (true) {
            Optional<T> result = attempt.get();
            if (result.isPresent()) {
                return result.get();
            }
            if (System.nanoTime() - remindAt >= 0) {
                LOG.warn("Waiting for {}", what);
                remindAt = System.nanoTime() + REMINDER.toNanos();
            }
            Waiting.pause(Waiting.STEP);
        }
    }
}
