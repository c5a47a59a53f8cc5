package dev.jetlane.state;

import java.util.regex.Pattern;

/** Names the topics, groups and transactions of one installation, so that several can share a broker. */
public record Namespace(String name) {
    public static final Namespace DEFAULT = new Namespace("jetlane");

    private static final Pattern DEAD_LETTERS = Pattern.compile("[a-z][a-z0-9-]*\\.dead-letters\\..+");

    public Namespace {
        if (!name.matches("[a-z][a-z0-9-]{0,31}")) {
            throw new IllegalArgumentException(
                    "Namespace '%s' is not allowed; use up to 32 small letters, digits and '-', starting with a letter"
                            .formatted(name));
        }
    }

    public String ownTopic(String purpose) {
        return "_" + name + "." + purpose;
    }

    /** A consumer group or transactional id. */
    public String clientId(String purpose) {
        return name + "." + purpose;
    }

    /** The owner is a view, or {@code topic.subscription}. */
    public String deadLetterTopic(String owner) {
        return name + ".dead-letters." + owner;
    }

    /** Whether the topic belongs to the broker or to any namespace, so that users' calls must refuse it. */
    public static boolean isInternal(String topic) {
        return topic.startsWith("_");
    }

    /** Whether the topic holds the dead letters of any namespace. */
    public static boolean holdsDeadLetters(String topic) {
        return DEAD_LETTERS.matcher(topic).matches();
    }
}
