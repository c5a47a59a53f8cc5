package dev.jetlane.cluster.control;

/** A table of the control state, from names to values that are stored as JSON. */
public record Section<T>(String name, Class<T> type) {}
