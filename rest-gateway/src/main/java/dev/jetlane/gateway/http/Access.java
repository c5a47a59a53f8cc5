package dev.jetlane.gateway.http;

/** What a request's token allows, from least to most. */
public enum Access {
    NONE,
    DATA,
    ADMIN;

    public boolean includes(Access needed) {
        return compareTo(needed) >= 0;
    }
}
