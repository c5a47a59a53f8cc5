package dev.jetlane.cluster.supervisor;

import java.util.Set;
import java.util.UUID;

/** What a goal was pursued for. When it changes, the goal is pursued again. */
record Situation(Class<? extends Goal> kind, Object inputs, Set<UUID> members) {}
