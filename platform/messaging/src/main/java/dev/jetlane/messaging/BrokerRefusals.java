package dev.jetlane.messaging;

import dev.jetlane.refusal.Refused;
import dev.jetlane.refusal.Refused.Reason;
import dev.jetlane.state.BrokerUnavailable;
import java.util.function.Supplier;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;

/** Turns the Kafka client's failures into ones that say what the caller can do. */
final class BrokerRefusals {
    private BrokerRefusals() {}

    static <T> T translating(String topic, Supplier<T> call) {
        try {
            return call.get();
        } catch (KafkaException | BrokerUnavailable e) {
            throw translate(topic, e);
        }
    }

    static Refused translate(String topic, Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof Refused translated) {
                return translated;
            }
            if (cause instanceof BrokerUnavailable) {
                return new Refused(Reason.UNAVAILABLE, String.valueOf(cause.getMessage()), failure);
            }
            Reason reason = reasonFor(cause);
            if (reason != Reason.UNAVAILABLE) {
                return new Refused(
                        reason,
                        "The broker refused this for topic '%s': %s".formatted(topic, cause.getMessage()),
                        failure);
            }
        }
        return new Refused(
                Reason.UNAVAILABLE,
                "The broker did not confirm the write to topic '%s', so its outcome is unknown: %s"
                        .formatted(topic, failure.getMessage()),
                failure);
    }

    private static Reason reasonFor(Throwable cause) {
        if (cause instanceof AuthorizationException) {
            return Reason.FORBIDDEN;
        }
        if (cause instanceof RecordTooLargeException || cause instanceof RecordBatchTooLargeException) {
            return Reason.TOO_LARGE;
        }
        boolean invalid = cause instanceof InvalidRecordException
                || cause instanceof InvalidTopicException
                || cause instanceof InvalidPartitionsException
                || cause instanceof PolicyViolationException;
        return invalid ? Reason.INVALID : Reason.UNAVAILABLE;
    }
}
