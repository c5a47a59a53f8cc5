package dev.jetlane.gateway.http;

/** Vouches for bearer tokens other than the two that the gateway was started with. */
public interface SessionCheck {
    boolean isAdmin(String bearer);
}
