package dev.jetlane.gateway.tokens;

import dev.jetlane.cluster.tokens.Scopes;
import dev.jetlane.dispatcher.message.Identity;
import java.util.function.Supplier;

/**
 * Whose a token is, and what it allows.
 *
 * @param revision a named token's, and otherwise 0
 * @param standing quick, and never blocks
 */
public record Grant(Kind kind, Identity identity, long revision, Scopes scopes, Supplier<Validity> standing) {
    public static final Grant NONE = new Grant(Kind.NONE, Identity.UNKNOWN, 0, Scopes.NONE, () -> Validity.VALID);

    /** The request attribute that gives a handler under {@code /api} its caller's grant. */
    public static final String ATTRIBUTE = "jetlane.grant";

    public enum Kind {
        NONE,
        ADMIN,
        DATA,
        NAMED,
        SESSION,
        USER
    }

    public String name() {
        return identity.name();
    }

    /** Whatever goes on after its request was let in, such as a live read, asks this before it hands anything out. */
    public Validity validity() {
        return standing.get();
    }

    /** For a request that has waited since it was let in. */
    public void requireNotEnded() {
        if (validity() == Validity.ENDED) {
            throw TokenRejected.ENDED;
        }
    }

    public boolean isAdmin() {
        return scopes.admin();
    }

    public boolean mayRead(String view) {
        return hasAllData() || scopes.read().contains(view);
    }

    public boolean mayPublish(String topic) {
        return hasAllData() || scopes.publish().contains(topic);
    }

    public boolean mayConsume(String topic) {
        return hasAllData() || scopes.consume().contains(topic);
    }

    public boolean maySee(String topic) {
        return mayPublish(topic) || mayConsume(topic);
    }

    /** A signed-in user gets the versions that are routed, and none that is still on trial. */
    public boolean mayCall(String service, boolean pinned) {
        return hasAllData() || scopes.call().contains(service) || (kind == Kind.USER && !pinned);
    }

    /** The subject of a sentence. */
    @Override
    public String toString() {
        return switch (kind) {
            case NONE -> "A caller with no token";
            case ADMIN, DATA -> "The " + name() + " token";
            case NAMED -> "The token '" + name() + "'";
            case SESSION -> "A console session of '" + name() + "'";
            case USER -> "A signed-in user";
        };
    }

    private boolean hasAllData() {
        return isAdmin() || kind == Kind.DATA;
    }
}
