package dev.jetlane.messaging;

/** Says that the broker has all events of a publish, and where they end. */
public record Receipt(int published, Position position) {}
