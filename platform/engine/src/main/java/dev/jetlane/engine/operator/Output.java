package dev.jetlane.engine.operator;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A record to publish in the same commit as the state that it came from. */
public record Output(String topic, String key, byte @Nullable [] value, Map<String, String> headers) {}
