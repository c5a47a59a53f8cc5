package dev.jetlane.testkit;

import org.jspecify.annotations.Nullable;

/** A record that the view or window named by {@code owner} refused. */
public record DeadLetter(String owner, @Nullable String key, String value, String reason) {}
