package dev.jetlane.gateway.http;

/** An optional bean that vouches for bearer tokens other than the two that the gateway was started with. */
public interface SessionCheck {
    boolean isAdmin(String bearer);
}
