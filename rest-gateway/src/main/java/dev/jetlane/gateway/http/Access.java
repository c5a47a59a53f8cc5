package dev.jetlane.gateway.http;

/** What a request's token allows, from least to most. */
public enum Access {
    NONE,
    DATA,
    ADMIN;

    /** The request attribute that tells a handler under {@code /api} its caller's access. */
    public static final String ATTRIBUTE = "jetlane.access";

    public boolean includes(Access needed) {
        return compareTo(needed) >= 0;
    }
}
