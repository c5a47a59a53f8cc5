package dev.jetlane.gateway.http;

import dev.jetlane.gateway.tokens.Grant;
import dev.jetlane.state.Namespace;
import java.util.Map;

/** What a handler {@link Needs}. An admin has all of it. Views and topics are the path's {@code view} and {@code topic}. */
public enum Access {
    /** Any token. The handler shows only what the {@link Grant} allows. */
    TOKEN(""),
    READ("--read"),
    /** Reading at least one view, by name. The handler keeps the query to those that the {@link Grant} allows. */
    QUERY("--read"),
    PUBLISH("--publish"),
    CONSUME("--consume"),
    PUBLISH_OR_CONSUME("--publish or --consume"),
    ADMIN("--admin");

    private final String option;

    Access(String option) {
        this.option = option;
    }

    boolean isIn(Grant grant, Map<?, ?> pathVariables) {
        String view = pathVariables.get("view") instanceof String name ? name : "";
        String topic = pathVariables.get("topic") instanceof String name ? name : "";
        if (grant.isAdmin()) {
            return true;
        } else if (Namespace.holdsDeadLetters(topic)) {
            // Dead letters are the admin's, by whichever path their topic is reached.
            return false;
        }
        return switch (this) {
            case TOKEN -> true;
            case READ -> !view.isEmpty() && grant.mayRead(view);
            case QUERY -> !grant.scopes().read().isEmpty();
            case PUBLISH -> !topic.isEmpty() && grant.mayPublish(topic);
            case CONSUME -> !topic.isEmpty() && grant.mayConsume(topic);
            case PUBLISH_OR_CONSUME -> !topic.isEmpty() && grant.maySee(topic);
            case ADMIN -> false;
        };
    }

    /** A sentence for a caller that lacks this. */
    String refusalOf(Grant grant) {
        if (grant.kind() == Grant.Kind.DATA) {
            return grant + " may not do this; use JETLANE_TOKEN";
        }
        return "%s may not do this; use one that was made with %s%s"
                .formatted(grant, option, this == ADMIN ? ", or the admin token" : " for this name");
    }
}
