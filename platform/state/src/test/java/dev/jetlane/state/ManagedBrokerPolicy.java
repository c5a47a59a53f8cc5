package dev.jetlane.state;

import java.util.Map;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** The rules of managed brokers, chosen by the start of the topic's name. */
public final class ManagedBrokerPolicy implements CreateTopicPolicy {
    @Override
    public void validate(RequestMetadata request) {
        request.configs().forEach((setting, value) -> {
            boolean refused = switch (request.topic().split("-", -1)[0]) {
                case "confluent" -> setting.equals("segment.bytes") && Long.parseLong(value) < 50 << 20;
                case "serverless" -> setting.startsWith("segment.") || setting.equals("delete.retention.ms");
                case "uncompacted" -> value.equals("compact");
                default -> false;
            };
            if (refused) {
                throw new PolicyViolationException(setting + " is not allowed");
            }
        });
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
}
